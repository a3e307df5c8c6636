// The backend's kernels.
#include "tensor.h"

#include <torch/library.h>

#include <algorithm>

namespace glint {

at::Tensor empty(at::IntArrayRef sizes, c10::optional<at::ScalarType> dtype,
                 c10::optional<at::Layout>, c10::optional<at::Device>,
                 c10::optional<bool>, c10::optional<at::MemoryFormat>) {
  TORCH_CHECK(dtype.value_or(at::kFloat) == at::kFloat,
              "glint holds only floats");
  return make_tensor(sizes);
}

at::Tensor &fill_(at::Tensor &self, const at::Scalar &value) {
  std::fill_n(values(self), self.numel(), value.toFloat());
  return self;
}

at::Tensor alias(const at::Tensor &self) {
  return at::Tensor(
      self.unsafeGetTensorImpl()->shallow_copy_and_detach(0, true));
}

static bool overlap(const at::Tensor &a, const at::Tensor &b) {
  return a.storage().is_alias_of(b.storage());
}

at::Tensor &add_(at::Tensor &self, const at::Tensor &other,
                 const at::Scalar &alpha) {
  TORCH_CHECK(self.sizes() == other.sizes(), "glint does not broadcast");
  TORCH_CHECK(self.is_same(other) || !overlap(self, other),
              "the operands overlap");
  for (int64_t i = 0; i < self.numel(); ++i)
    values(self)[i] += alpha.toFloat() * values(other)[i];
  return self;
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("empty.memory_format", glint::empty);
  m.impl("fill_.Scalar", glint::fill_);
  m.impl("alias", glint::alias);
  m.impl("add_.Tensor", glint::add_);
}

} // namespace glint
