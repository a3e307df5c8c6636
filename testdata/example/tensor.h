// A tensor of floats whose data lives in a Vulkan buffer. It has no storage.
#pragma once

#include "buffer.h"

#include <ATen/OpaqueTensorImpl.h>
#include <ATen/core/Tensor.h>

#include <memory>

namespace glint {

using TensorImpl = at::OpaqueTensorImpl<std::shared_ptr<Buffer>>;

at::Tensor make_tensor(at::IntArrayRef sizes);
float *values(const at::Tensor &tensor);

} // namespace glint
