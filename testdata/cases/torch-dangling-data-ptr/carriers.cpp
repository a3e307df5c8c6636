// Pointers that travel in structures, come from a storage, or become a tensor again.
#include <ATen/ATen.h>

#include <vector>

struct Range {
  const float* first;
  int64_t count;
};
struct Arguments {
  Range in;
  float scale;
};
void launch(const Arguments&);
void launch(const void*);
void consume(const at::Tensor&);

void in_nested_braces(const at::Tensor& t) {
  const Arguments arguments{{t.contiguous().data_ptr<float>(), t.numel()}, 1};  // expect: torch-dangling-data-ptr
  launch(arguments);
}

void in_a_field(const at::Tensor& t) {
  Arguments arguments{};
  arguments.in.first = t.to(at::kFloat).data_ptr<float>();  // expect: torch-dangling-data-ptr
  launch(arguments);
}

void field_is_set_again(const at::Tensor& t) {
  Range range{t.contiguous().data_ptr<float>(), 0};
  range.first = t.data_ptr<float>();
  launch({range, 1});
}

int64_t only_the_count_is_read(const at::Tensor& t) {
  const Range range{t.contiguous().data_ptr<float>(), t.numel()};
  return range.count;
}

void within_one_statement(const at::Tensor& t) { launch({{t.contiguous().data_ptr<float>(), 1}, 1}); }

void of_a_storage(int64_t bytes) {
  const void* workspace = nullptr;
  if (bytes != 0) {
    const at::Tensor scratch = at::empty({bytes}, at::kByte);
    workspace = scratch.storage().data_ptr().get();  // expect: torch-dangling-data-ptr
  }
  launch(workspace);
}

void the_storage_is_kept(int64_t bytes) {
  const void* workspace = nullptr;
  c10::Storage kept;
  if (bytes != 0) {
    const at::Tensor scratch = at::empty({bytes}, at::kByte);
    kept = scratch.storage();
    workspace = scratch.storage().data();
  }
  launch(workspace);
}

void owner_gets_another_value(const at::Tensor& t) {
  at::Tensor x = t.clone();
  const float* old = x.data_ptr<float>();  // expect: torch-dangling-data-ptr
  x = x.mul(2);
  const float* fresh = x.data_ptr<float>();
  launch(old);
  launch(fresh);
}

void owner_becomes_its_view(const at::Tensor& t) {
  at::Tensor x = t.clone();
  const float* values = x.data_ptr<float>();
  x = x.view({-1});
  launch(values);
}

static void require_dense(const at::Tensor& t) { TORCH_CHECK(t.is_contiguous()); }
void tested_by_a_helper(const at::Tensor& t, const at::Tensor& u) {
  require_dense(t);
  const float* tested = t.contiguous().data_ptr<float>();
  const float* other = u.contiguous().data_ptr<float>();  // expect: torch-dangling-data-ptr
  launch(tested);
  launch(other);
}

at::Tensor blob_of_a_local(int64_t count) {
  std::vector<float> values(count);
  return at::from_blob(values.data(), {count}).unsqueeze(0);  // expect: torch-dangling-data-ptr
}

void blob_of_a_temporary(const at::Tensor& t) {
  const at::Tensor flat = at::from_blob(t.contiguous().data_ptr(), {t.numel()});  // expect: torch-dangling-data-ptr
  consume(flat);
}

at::Tensor blob_is_cloned(int64_t count) {
  std::vector<float> values(count);
  at::Tensor made = at::from_blob(values.data(), {count});
  made = made.clone();
  return made;
}

at::Tensor blob_of_the_callers(std::vector<float>& values) { return at::from_blob(values.data(), {1}); }

at::Tensor blob_with_a_deleter(const at::Tensor& t) {
  const at::Tensor dense = t.contiguous();
  return at::from_blob(dense.data_ptr(), {1}, [dense](void*) {});
}
