#include "tensor.h"

#include <c10/util/accumulate.h>

namespace glint {

at::Tensor make_tensor(at::IntArrayRef sizes) {
  const auto bytes = c10::multiply_integers(sizes) * sizeof(float);
  return at::detail::make_tensor<TensorImpl>(
      c10::DispatchKeySet(c10::DispatchKey::PrivateUse1),
      caffe2::TypeMeta::Make<float>(), at::Device(at::kPrivateUse1, 0),
      std::make_shared<Buffer>(context(), bytes), sizes);
}

float *values(const at::Tensor &tensor) {
  const auto *impl = dynamic_cast<TensorImpl *>(tensor.unsafeGetTensorImpl());
  TORCH_CHECK(impl != nullptr, "expected a glint tensor");
  return static_cast<float *>(impl->opaque_handle()->mapped());
}

} // namespace glint
