// What PyTorch's operators and their results tell of an operand's sizes.
#include <ATen/ATen.h>
#include <ATen/TensorUtils.h>
#include <ATen/native/Resize.h>

#include "allocate.h"

using at::Tensor;

void use(const void*);

void has_data(const Tensor& t) {
  if (!t.data_ptr()) return;
  ALLOCATE(t.numel());
}

void storage_has_data(const Tensor& t) {
  if (t.storage().data() == nullptr) return;
  ALLOCATE(t.storage().nbytes());
}

void flat_view(const Tensor& t) {
  if (t.view(-1).size(0) == 0) return;
  ALLOCATE(t.numel());
}

void item(const Tensor& t) {
  t.item<float>();
  ALLOCATE(t.numel());
}

void any_element(const Tensor& t) {
  if (!t.any().item<bool>()) return;
  ALLOCATE(t.numel());
}

void checked_by_aten(const Tensor& t) {
  at::checkNumel("f", at::TensorArg(t, "t", 0), 4);
  ALLOCATE(t.numel());
}

void accessor(const Tensor& t) {
  auto a = t.accessor<float, 2>();
  if (a.size(0) == 0) return;
  ALLOCATE(t.size(0));
}

void rows(const Tensor& t) {
  for (auto& row : t.unbind(0)) ALLOCATE(t.size(0));
}

void indexed(const Tensor& t) {
  auto r = t[0];
  ALLOCATE(t.size(0));
}

void selected(const Tensor& t) {
  auto r = t.select(0, 0);
  ALLOCATE(t.size(0));
}

void reduced(const Tensor& t) {
  auto r = t.max();
  ALLOCATE(t.numel());
}

void fixed_view(const Tensor& t) {
  auto r = t.view({2, 3});
  ALLOCATE(t.numel());
}

void result_tested(const Tensor& t) {
  auto u = t.sigmoid();
  if (u.numel() == 0) return;
  ALLOCATE(t.numel());
}

void transposed(const Tensor& t) {
  auto u = t.transpose(0, 1);
  if (u.size(1) == 0) return;
  ALLOCATE(t.size(0));
}

void size_function(const Tensor& t) {
  if (c10::size_from_dim_(0, t.sizes()) == 0) return;
  ALLOCATE(t.numel());
}

void resized_output(const Tensor& t, Tensor& out) {
  at::native::resize_output(out, t.sizes());
  if (!out.numel()) return;
  ALLOCATE(t.numel());
}

void arithmetic(const Tensor& t) {
  auto u = t * 2;
  if (!u.numel()) return;
  ALLOCATE(t.numel());
}

void result_is_contiguous(const Tensor& t) {
  auto u = t.sigmoid();
  if (!u.is_contiguous()) return;
  ALLOCATE(t.numel());  // expect: vulkan-zero-size-allocation
}

bool supported(at::ScalarType);
void type_test_out_of_sight(const Tensor& t) {
  if (!supported(t.scalar_type())) return;
  ALLOCATE(t.numel());  // expect: vulkan-zero-size-allocation
}

void type_test(const Tensor& t) {
  TORCH_CHECK(c10::isFloatingType(t.scalar_type()));
  ALLOCATE(t.numel());  // expect: vulkan-zero-size-allocation
}

void results_only_read(const Tensor& t) {
  auto u = t.permute({1, 0});
  use((void*)u.size(1));
  t.sum().item<float>();
  ALLOCATE(t.numel());  // expect: vulkan-zero-size-allocation
}

void wrapped_axis(const Tensor& t, int64_t dim) {
  dim = at::maybe_wrap_dim(dim, t.dim());
  use((void*)t.size(dim));
  ALLOCATE(t.numel());  // expect: vulkan-zero-size-allocation
}
