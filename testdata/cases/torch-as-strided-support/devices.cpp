#include <ATen/ATen.h>
#include <torch/library.h>

at::Tensor by_options(const at::Tensor& t, const at::TensorOptions& options) {
  return at::empty_strided(t.sizes(), t.strides(), options);  // expect: torch-as-strided-support
}

at::Tensor by_optional(const at::Tensor& t, c10::optional<at::Device> device) {
  return at::empty_strided(t.sizes(), t.strides(), t.scalar_type(), t.layout(), device, false);  // expect: torch-as-strided-support
}

static at::Tensor like(const at::Tensor& t, at::Device where) {
  return t.new_empty_strided(t.sizes(), t.strides(), t.options().device(where));  // expect: torch-as-strided-support
}
at::Tensor to_lazy(const at::Tensor& t) { return like(t, at::kLazy); }

at::Tensor forgets_one(const at::Tensor& t, at::Device target) {
  if (target.is_xla() || target.is_lazy())
    return t.to(target);
  return at::empty_strided(t.sizes(), t.strides(), t.options().device(target));  // expect: torch-as-strided-support
}

at::Tensor wrong_way_round(const at::Tensor& t, at::IntArrayRef sizes, at::IntArrayRef strides) {
  return t.device().supports_as_strided() ? t : t.as_strided(sizes, strides);  // expect: torch-as-strided-support
}

at::Tensor ipu_transpose(const at::Tensor& self) {
  return self.as_strided({self.size(1), self.size(0)}, {1, self.size(1)});  // expect: torch-as-strided-support
}
at::Tensor ipu_flatten(const at::Tensor& self) { return self.as_strided({self.numel()}, {1}); }
TORCH_LIBRARY_IMPL(aten, IPU, m) {
  m.impl("t", ipu_transpose);
  m.impl("ravel", ipu_flatten);
}

at::Tensor contiguous_strides(const at::Tensor& t) {
  TORCH_CHECK(t.is_ipu());
  return t.as_strided({2, 3}, {3, 1});
}

at::Tensor only_cuda(const at::Tensor& t, at::Device target) {
  TORCH_CHECK(target.is_cuda());
  return at::empty_strided(t.sizes(), t.strides(), t.options().device(target));
}

at::Tensor same_device(const at::Tensor& t) { return at::empty_strided(t.sizes(), t.strides(), t.options()); }

at::Tensor asked_for(at::IntArrayRef sizes, at::IntArrayRef strides, at::Device target) {
  return at::empty_strided(sizes, strides, at::device(target));
}

bool takes_strides(at::Device);
at::Tensor tested_out_of_sight(const at::Tensor& t, at::Device target) {
  return takes_strides(target) ? at::empty_strided(t.sizes(), t.strides(), at::device(target)) : t;
}

// This backend emulates the operator.
at::Tensor xla_as_strided(const at::Tensor&, at::IntArrayRef, at::IntArrayRef, c10::optional<int64_t>);
at::Tensor xla_transpose(const at::Tensor& self) { return self.as_strided({2, 2}, {1, 2}); }
TORCH_LIBRARY_IMPL(aten, XLA, m) {
  m.impl("as_strided", xla_as_strided);
  m.impl("t", xla_transpose);
}

namespace listed {
bool supports_as_strided(c10::DeviceType type) {  // expect: torch-as-strided-support
  return type != c10::DeviceType::XLA && type != c10::DeviceType::Lazy;
}
}  // namespace listed

namespace switched {
bool supports_as_strided(at::Device device) {  // expect: torch-as-strided-support
  switch (device.type()) {
    case c10::DeviceType::IPU:
    case c10::DeviceType::XLA:
      return false;
    default:
      break;
  }
  return true;
}
}  // namespace switched

namespace complete {
bool supports_as_strided(at::Device device) {
  if (device.is_ipu())
    return false;
  return !(device.is_xla() || device.type() == c10::kLazy);
}
}  // namespace complete

// Its registration is generated, and it is called only for its own device.
struct NPUNativeFunctions {
  static at::Tensor empty_like(const at::Tensor& t, at::Device device) {
    return at::empty_strided(t.sizes(), t.strides(), t.options().device(device));
  }
};
