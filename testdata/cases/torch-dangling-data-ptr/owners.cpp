#include <ATen/ATen.h>
#include <ATen/Parallel.h>

#include <vector>

void launch(const void*);
at::Tensor cached_weights();

void of_a_conversion(const at::Tensor& t) {
  const auto* values = static_cast<const char*>(t.to(at::kFloat).data_ptr()) + 4;  // expect: torch-dangling-data-ptr
  launch(values);
}

float of_a_view_of_a_temporary(const at::Tensor& t) {
  const float* row = (t + 1).select(0, 1).data_ptr<float>();  // expect: torch-dangling-data-ptr
  const float* copy = row;
  return *copy;
}

float* returned(const at::Tensor& t) {
  const at::Tensor host = t.cpu();
  return host.data_ptr<float>();  // expect: torch-dangling-data-ptr
}

void from_the_last_round(const at::Tensor& t) {
  void* previous = nullptr;
  for (int i = 0; i < 3; ++i) {
    at::Tensor scratch = at::zeros_like(t);
    scratch.fill_(i);
    launch(previous);
    previous = scratch.data_ptr();  // expect: torch-dangling-data-ptr
  }
}

void within_the_statement(const at::Tensor& t) { launch(t.contiguous().data_ptr()); }

void owner_lives(const at::Tensor& t) {
  const at::Tensor& extended = t.contiguous();
  const void* values = extended.data_ptr();
  launch(values);
}

void only_a_handle_dies(const at::Tensor& t) {
  void* values = nullptr;
  {
    const at::Tensor same = t;
    const at::Tensor view = t.view({-1});
    values = t.dim() == 1 ? same.data_ptr() : view.data_ptr();
  }
  launch(values);
}

void kept_alive(const at::Tensor& t, std::vector<at::Tensor>& kept) {
  void* values = nullptr;
  if (t.defined()) {
    const at::Tensor workspace = at::empty_like(t);
    values = workspace.data_ptr();
    kept.push_back(workspace);
  }
  launch(values);
}

void held_by_the_project() {
  const void* values = cached_weights().data_ptr();
  launch(values);
}

void known_to_be_contiguous(const at::Tensor& t) {
  TORCH_CHECK(t.is_contiguous());
  const void* values = t.contiguous().data_ptr();
  launch(values);
}

bool only_compared_or_replaced(const at::Tensor& t) {
  void* values = t.clone().data_ptr();
  const bool same = values == t.data_ptr();
  values = t.data_ptr();
  launch(values);
  return same;
}

void used_in_a_lambda(const at::Tensor& t) {
  const float* values = t.contiguous().data_ptr<float>();  // expect: torch-dangling-data-ptr
  const float* replaced = t.clone().data_ptr<float>();
  const at::Tensor kept = t.cpu();
  const float* alive = kept.data_ptr<float>();
  at::parallel_for(0, 4, 1, [&](int64_t first, int64_t) {
    replaced = alive;
    launch(values + first);
    launch(replaced);
    launch(alive);
  });
}

void conversions_that_change_nothing(const at::Tensor& t, const at::Tensor& u) {
  const at::Tensor out = at::empty({4});
  TORCH_CHECK(t.is_cpu() && t.scalar_type() == at::kFloat);
  const void* fresh = out.contiguous().data_ptr();
  const void* on_cpu = t.cpu().data_ptr();
  const void* floats = t.to(at::kFloat).data_ptr();
  const void* other = u.to(at::kFloat).data_ptr();  // expect: torch-dangling-data-ptr
  launch(fresh), launch(on_cpu), launch(floats), launch(other);
}
