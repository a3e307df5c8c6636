#include <ATen/ATen.h>
#include <torch/library.h>

static void count_up(float* values, int64_t count) {
  for (int64_t i = 0; i < count; ++i) values[i] = i;
}
static void count_up(const at::Tensor& t) { count_up(t.data_ptr<float>(), t.numel()); }

void in_a_callee(at::Tensor& out) {
  count_up(out.contiguous());  // expect: torch-lost-output-write
}

void by_an_operator(at::Tensor& out) {
  at::Tensor packed = out.contiguous();  // expect: torch-lost-output-write
  packed.mul_(2);
}

void on_an_early_return(at::Tensor& out, bool is_small) {
  const at::Tensor packed = out.contiguous();  // expect: torch-lost-output-write
  count_up(packed);
  if (is_small) return;
  out.copy_(packed);
}

void in_one_branch_with_a_new_tensor(const at::Tensor& out, int64_t rank) {
  const at::Tensor packed =
      out.is_contiguous() ? out : at::empty(out.sizes(), out.options());  // expect: torch-lost-output-write
  count_up(packed);
  if (rank == 4 && !out.is_contiguous()) out.copy_(packed);
}

void of_another_type(at::Tensor& out) {
  at::Tensor wide = out.to(at::kDouble);  // expect: torch-lost-output-write
  wide.add_(1);
}

void new_tensor_is_copied_back(const at::Tensor& out) {
  at::Tensor packed = out;
  if (!out.is_contiguous()) packed = at::empty_like(out, at::MemoryFormat::Contiguous);
  count_up(packed);
  if (!out.is_contiguous()) out.copy_(packed);
}

double new_tensor_holds_an_input(const at::Tensor& in) {
  const at::Tensor packed = in.is_contiguous() ? in : at::empty(in.sizes(), in.options()).copy_(in);
  return packed.data_ptr<float>()[1];
}

void asks_whether_it_is_a_view(at::Tensor& out) {
  at::Tensor flat = out.reshape({-1});
  flat.add_(1);
  if (!flat.is_alias_of(out)) out.copy_(flat.view_as(out));
}

void compares_the_pointers(at::Tensor& out) {
  const at::Tensor packed = out.contiguous();
  count_up(packed);
  if (packed.data_ptr() != out.data_ptr()) out.copy_(packed);
}

void refuses_strides(at::Tensor& out) {
  TORCH_CHECK(out.is_contiguous());
  count_up(out.contiguous());
}

at::Tensor returns_the_copy(const at::Tensor& t) {
  at::Tensor packed = t.contiguous();
  count_up(packed);
  return packed;
}

void shares_a_variable(at::Tensor gradient, float* scratch) {
  const at::Tensor packed = gradient.contiguous();
  float* layer = packed.data_ptr<float>();
  scratch[0] = layer[0];
  layer = scratch;
  count_up(layer, 4);
}

double only_reshapes_the_copy(at::Tensor in) {
  in = in.contiguous();
  in.resize_({1, in.numel()});
  in.transpose_(0, 1);
  return in.sum().item<double>();
}

TORCH_LIBRARY(outputs, m) {
  m.def("in_a_callee(Tensor(a!) out) -> ()", in_a_callee);
  m.def("of_another_type(Tensor(a!) out) -> ()", of_another_type);
  m.def("refuses_strides(Tensor(a!) out) -> ()", refuses_strides);
}
