// What a tensor's sizes say about one another.
#include <ATen/ATen.h>
#include <ATen/EmptyTensor.h>
#include <ATen/ExpandUtils.h>
#include <ATen/TensorIterator.h>
#include <c10/util/Logging.h>
#include <c10/util/accumulate.h>
#include <c10/util/irange.h>
#include <vulkan/vulkan.h>

#include <numeric>

#include "allocate.h"

void numel_guards_each_size(const at::Tensor& t) {
  if (t.numel() == 0) return;
  ALLOCATE(t.size(0) * t.size(-1));
  ALLOCATE(t.sizes()[1] * t.element_size());
  ALLOCATE(c10::multiply_integers(t.sizes()));
  ALLOCATE(t.contiguous().nbytes());
  ALLOCATE(t.reshape({-1}).numel());
  ALLOCATE(at::relu(t).sum(0).numel());
  ALLOCATE(at::empty_like(t).numel());
}

void one_size_does_not_guard_numel(const at::Tensor& t) {
  TORCH_CHECK(t.size(0) > 0);
  ALLOCATE(t.numel());  // expect: vulkan-zero-size-allocation
  TORCH_CHECK(t.dim() == 1);
  ALLOCATE(t.numel());
}

void rank_is_no_guard(const at::Tensor& t) {
  TORCH_CHECK(t.defined() && t.dim() > 0 && t.is_contiguous());
  ALLOCATE(t.contiguous().numel());            // expect: vulkan-zero-size-allocation
  ALLOCATE(t.to(at::kFloat).size(-1));         // expect: vulkan-zero-size-allocation
  ALLOCATE(t.unsafeGetTensorImpl()->numel());  // expect: vulkan-zero-size-allocation
}

void scalar_has_one_element(const at::Tensor& t) {
  if (t.dim() == 0) ALLOCATE(t.numel());
}

void each_size_checked(at::IntArrayRef sizes) {
  for (const auto i : c10::irange(sizes.size())) TORCH_CHECK(sizes[i] > 0);
  ALLOCATE(c10::multiply_integers(sizes));
  ALLOCATE(sizes.back());
}

void accumulated(const at::Tensor& t) {
  ALLOCATE(std::accumulate(t.sizes().begin(), t.sizes().end(), int64_t{4}, std::multiplies<>()));  // expect: vulkan-zero-size-allocation
}

void searched(at::IntArrayRef sizes) {
  if (std::find(sizes.begin(), sizes.end(), 0) != sizes.end()) return;
  ALLOCATE(sizes[0]);
}

void same_sizes(const at::Tensor& a, const at::Tensor& b) {
  TORCH_CHECK(a.sizes() == b.sizes());
  if (a.numel() > 0) ALLOCATE(b.numel());
}

void comparing_macro(const at::Tensor& a, const at::Tensor& b) {
  TORCH_CHECK_GT(a.numel(), 0);
  ALLOCATE(a.numel());
  TORCH_CHECK_GE(b.numel(), 0);
  ALLOCATE(b.numel());  // expect: vulkan-zero-size-allocation
}

void symbolic(const at::Tensor& t) {
  if (t.sym_numel() == 0) return;
  ALLOCATE(t.numel());
}

void factories(at::IntArrayRef sizes) {
  ALLOCATE(at::empty(sizes).numel());  // expect: vulkan-zero-size-allocation
  ALLOCATE(at::zeros({2, 3}).nbytes());
  at::Tensor out = at::empty({0});
  out.resize_({4});
  ALLOCATE(out.numel());
}

void copied_shape(const at::Tensor& t, const c10::optional<at::Tensor>& bias, at::TensorList all) {
  const std::vector<int64_t> shape = t.sizes().vec();
  ALLOCATE(shape[0]);                                          // expect: vulkan-zero-size-allocation
  if (bias && bias->defined()) ALLOCATE(bias->numel());        // expect: vulkan-zero-size-allocation
  for (const at::Tensor& each : all) ALLOCATE(each.nbytes());  // expect: vulkan-zero-size-allocation
}

void dispatched(const at::Tensor& t) {
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "any", [&] {
    ALLOCATE(t.numel() * sizeof(scalar_t));  // expect: vulkan-zero-size-allocation
  });
  if (t.numel() == 0) return;
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "some", [&] { ALLOCATE(t.numel() * sizeof(scalar_t)); });
}

// That a library's list may be empty is not known.
void library_list(const at::Tensor& t) {
  int64_t rows = 0;
  for ([[maybe_unused]] const at::Tensor& part : t.split(2)) ++rows;
  ALLOCATE(rows);
}

void bytes_of_a_storage(const at::Tensor& t, at::IntArrayRef sizes, at::IntArrayRef strides) {
  ALLOCATE(at::detail::computeStorageNbytes(sizes, strides, 4));   // expect: vulkan-zero-size-allocation
  ALLOCATE(at::detail::computeStorageNbytesContiguous(sizes, 4));  // expect: vulkan-zero-size-allocation
  ALLOCATE(t.storage().nbytes());                                  // expect: vulkan-zero-size-allocation
  if (t.numel() != 0) ALLOCATE(t.storage().nbytes());
}

void guarded_by_a_broadcast(const at::Tensor& a, const at::Tensor& b) {
  const at::Tensor out = at::empty(at::infer_size(a.sizes(), b.sizes()));
  if (out.numel() != 0) ALLOCATE(a.nbytes());
}

void guarded_by_an_iterator(at::Tensor& out, const at::Tensor& a, const at::Tensor& b) {
  const auto iterator = at::TensorIterator::binary_op(out, a, b);
  if (iterator.numel() != 0) ALLOCATE(a.nbytes());
}

void guarded_by_the_output(at::Tensor& out, const at::Tensor& a) {
  out.resize_as_(a);
  if (out.numel() != 0) ALLOCATE(a.nbytes());
}
