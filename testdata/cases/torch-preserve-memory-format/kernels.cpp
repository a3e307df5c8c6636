#include <ATen/ATen.h>
#include <torch/library.h>

using Format = c10::optional<at::MemoryFormat>;
using at::MemoryFormat;

at::Tensor make(const at::Tensor&, MemoryFormat);

at::Tensor any_name(const at::Tensor& self, Format format) {
  return make(self, format.has_value() ? *format : MemoryFormat::Contiguous);  // expect: torch-preserve-memory-format
}
at::Tensor clone_registered_as_another(const at::Tensor& self, Format format) {
  return make(self, format.value_or(MemoryFormat::Contiguous));
}
at::Tensor ipu_clone(const at::Tensor& self, Format format) {
  return make(self, format.value_or(MemoryFormat::Contiguous));
}
TORCH_LIBRARY_IMPL(aten, Meta, m) {
  m.impl("clone", any_name);
  m.impl("resize_as_", clone_registered_as_another);
}
TORCH_LIBRARY_IMPL(aten, IPU, m) { m.impl("clone", ipu_clone); }

at::Tensor empty_like_npu(const at::Tensor& self, const at::TensorOptions& given, Format format) {
  const auto options = self.options().merge_in(given).merge_memory_format(format);
  return make(self, options.memory_format_opt().value_or(MemoryFormat::Contiguous));  // expect: torch-preserve-memory-format
}

struct NativeFunctions {
  static at::Tensor _to_copy(const at::Tensor& self, Format format);
};
at::Tensor NativeFunctions::_to_copy(const at::Tensor& self, Format format) {
  if (!format)
    format = MemoryFormat::Contiguous;  // expect: torch-preserve-memory-format
  return make(self, *format);
}

at::Tensor zeros_like(const at::Tensor& self, Format format) {
  auto chosen = MemoryFormat::Contiguous;  // expect: torch-preserve-memory-format
  if (format != c10::nullopt)
    chosen = *format;
  return make(self, chosen);
}

static MemoryFormat resolve(Format format) {
  return format.value_or(MemoryFormat::Contiguous);  // expect: torch-preserve-memory-format
}
at::Tensor ones_like(const at::Tensor& self, Format format) { return make(self, resolve(format)); }

at::Tensor rand_like(const at::Tensor& self, Format format) {
  return at::empty(self.sizes(), self.options(), format);  // expect: torch-preserve-memory-format
}

at::Tensor full_like(const at::Tensor& self, Format format) {
  const auto chosen = format.value_or(MemoryFormat::Preserve);
  return make(self, chosen == MemoryFormat::Preserve ? self.suggest_memory_format() : chosen);
}

at::Tensor randn_like(const at::Tensor& self, Format format) {
  TORCH_CHECK(format.value_or(MemoryFormat::Contiguous) == MemoryFormat::Contiguous);
  if (self.is_contiguous())
    return make(self, format.value_or(MemoryFormat::Contiguous));
  return self.clone();
}

at::Tensor new_empty(const at::Tensor& self, Format format) {
  return make(self, format.value_or(MemoryFormat::Contiguous));
}

at::Tensor randint_like(const at::Tensor& self, Format format) {
  auto options = self.options();
  if (format.has_value()) {
    options = options.memory_format(*format);
  } else if (self.is_xpu()) {
    options = options.memory_format(MemoryFormat::Contiguous);  // expect: torch-preserve-memory-format
  }
  return self.new_empty(self.sizes(), options);
}

at::Tensor normal_like(const at::Tensor& self, Format format) {
  if (!format) {
    const bool gaps = !self.is_non_overlapping_and_dense();
    if (gaps)
      return make(self, MemoryFormat::Contiguous);
    if (self.dim() < 2)
      return make(self, MemoryFormat::Contiguous);
  }
  return self.clone(format);
}

at::Tensor clone_validating(const at::Tensor& self, c10::optional<at::MemoryFormat> format) {
  TORCH_CHECK(format.value_or(at::MemoryFormat::Contiguous) != at::MemoryFormat::ChannelsLast3d);
  return at::empty_like(self, self.options(), format).copy_(self);
}

at::Tensor symbolic_clone(const at::Tensor& self, Format format) {
  return at::empty_symint(self.sym_sizes(), self.options(), format).copy_(self);  // expect: torch-preserve-memory-format
}

at::Tensor convert(const at::Tensor& self, at::ScalarType, bool, bool, Format format) {
  return make(self, format.value_or(MemoryFormat::Contiguous));  // expect: torch-preserve-memory-format
}
TORCH_LIBRARY_IMPL(aten, XPU, m) { m.impl("to.dtype", convert); }
