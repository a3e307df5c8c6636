#include "create.h"

#include <ATen/ATen.h>
#include <torch/library.h>

#include <cstdlib>

static bool always() { return std::getenv("PATH") != nullptr; }

void from_a_size(VkDevice device, const at::Tensor& t, int64_t axis) {
  TORCH_CHECK(t.dim() == 3 && t.size(0) == 2 && axis == 1);
  CREATE(device, t.size(axis));  // expect: vulkan-zero-size-allocation, confirmed, t = CPU tensor of sizes {2, 0, 1}
}

void from_a_list(VkDevice device, at::TensorList inputs) {
  if (inputs.size() == 2 && inputs[1].is_vulkan())
    CREATE(device, inputs[1].numel());  // expect: vulkan-zero-size-allocation, confirmed, Vulkan probe
}

void from_a_shape(VkDevice device, at::IntArrayRef sizes) {
  CREATE(device, sizes[0] * sizes[1] * sizes[2]);  // expect: vulkan-zero-size-allocation, confirmed
}

int64_t typed(const at::Tensor& t) {
  return t.is_metal() ? *t.data_ptr<int64_t>() : 0;  // expect: torch-storage-access, confirmed, Metal probe
}

size_t converted(const at::Tensor& t) {
  return (t.to(at::kVulkan) + 1).storage().nbytes();  // expect: torch-storage-access, confirmed
}

size_t sparse(const at::Tensor& t) {
  return t.is_sparse() ? t.storage().nbytes() : 0;  // expect: torch-storage-access, confirmed, sparse COO
}

size_t inverted(const c10::TensorImpl* impl) {
  return impl->has_storage() ? 0 : impl->storage().nbytes();  // expect: torch-storage-access, confirmed
}

void* placeholder(const at::Tensor& t) {
  return t.is_meta() ? t.data_ptr() : nullptr;  // expect: torch-storage-access, not-run, null pointer
}

size_t guarded(const at::Tensor& t) {
  return t.is_vulkan() && !always() ? t.storage().nbytes() : 0;  // expect: torch-storage-access, not-reproduced
}

size_t throws_something_else(const at::Tensor& t) {
  return t.is_vulkan() ? t.select(0, 99).storage().nbytes() : 0;  // expect: torch-storage-access, not-run, out of range
}

at::Tensor ipu_abs(const at::Tensor& self) {
  return self.storage().nbytes() ? self : self.clone();  // expect: torch-storage-access, confirmed, IPU probe
}
TORCH_LIBRARY_IMPL(aten, IPU, m) { m.impl("abs", ipu_abs); }

at::Tensor by_value(at::Tensor t) {
  return at::Tensor(t.unsafeGetTensorImpl()->shallow_copy_and_detach(0, true));  // expect: torch-shallow-copy-version-counter, confirmed, wrote 6 elements
}

at::Tensor of_a_view(const at::Tensor& t) {
  TORCH_CHECK(t.is_vulkan());
  return at::Tensor(t[0].unsafeGetTensorImpl()->shallow_copy_and_detach(0, true));  // expect: torch-shallow-copy-version-counter, confirmed, wrote 3 elements
}

at::Tensor disabled(const at::Tensor& t) {
  return at::Tensor(t.unsafeGetTensorImpl()->shallow_copy_and_detach({}, true));  // expect: torch-shallow-copy-version-counter, confirmed, threw
}

void written_inside(const at::Tensor& t) {
  at::Tensor(t.unsafeGetTensorImpl()->shallow_copy_and_detach(0, true)).mul_(2);  // expect: torch-shallow-copy-version-counter, confirmed, the code itself
}

float only_read(const at::Tensor& t) {
  return at::Tensor(t.unsafeGetTensorImpl()->shallow_copy_and_detach(0, true)).sum().item<float>();  // expect: torch-shallow-copy-version-counter, not-reproduced
}

at::Tensor of_a_clone(const at::Tensor& t) {
  return at::Tensor(t.clone().unsafeGetTensorImpl()->shallow_copy_and_detach(0, true));  // expect: torch-shallow-copy-version-counter, not-reproduced
}

at::Tensor patched(const at::Tensor& t, const c10::VariableVersion& saved) {
  auto copy = t.getIntrusivePtr()->shallow_copy_and_detach(/*version_counter=*/0, true);  // expect: torch-shallow-copy-version-counter, not-run
  copy->set_version_counter(saved);
  return at::Tensor(copy);
}

void of_another_type(VkDevice device, const at::Tensor& t) {
  TORCH_CHECK(t.scalar_type() == at::kHalf);
  CREATE(device, t.nbytes());  // expect: vulkan-zero-size-allocation, confirmed, c10::Half
}

at::Tensor to_any_device(const at::Tensor& t, at::Device target) {
  return at::empty_strided(t.sizes(), t.strides(), at::device(target)).copy_(t);  // expect: torch-as-strided-support, confirmed, target
}

at::Tensor strided_on_ipu(const at::Tensor& t) {
  return t.is_ipu() ? t.as_strided({2, 2}, {1, 2}) : t;  // expect: torch-as-strided-support, confirmed, strides [1, 2]
}

using Format = c10::optional<at::MemoryFormat>;
at::Tensor clone(const at::Tensor& self, Format format) {
  return self.clone(format.value_or(at::MemoryFormat::Contiguous));  // expect: torch-preserve-memory-format, confirmed, PyTorch keeps
}

// The result is wrong, but this line is not why.
at::Tensor zeros_like(const at::Tensor& self, Format format) {
  if (always())
    return at::zeros(self.sizes());
  return self.clone(format.value_or(at::MemoryFormat::Contiguous)).zero_();  // expect: torch-preserve-memory-format, not-run, without reaching this line
}

using Impl = c10::intrusive_ptr<c10::TensorImpl>;
struct Sliced : c10::TensorImpl {  // expect: torch-shallow-copy-override, confirmed, is a c10::TensorImpl
  using TensorImpl::TensorImpl;
  int handle = 0;
};

struct Careless : c10::TensorImpl {
  Careless() : TensorImpl(c10::DispatchKey::CPU, caffe2::TypeMeta::Make<float>(), at::Device(at::kCPU)) {}
  Impl shallow_copy_and_detach(const c10::VariableVersion&, bool) const override {  // expect: torch-shallow-copy-override, confirmed, version counter
    return c10::make_intrusive<Careless>();
  }
  Impl shallow_copy_and_detach(c10::VariableVersion&& version, bool allow) const override {  // expect: torch-shallow-copy-override, confirmed, 'shape' differs
    auto made = c10::make_intrusive<Careless>();
    copy_tensor_metadata(this, made.get(), version, allow);
    return made;
  }
  void shallow_copy_from(const Impl& other) override { TensorImpl::shallow_copy_from(other); }  // expect: torch-shallow-copy-override, confirmed, 'shape' differs

 private:
  std::vector<int64_t> shape;
};

int64_t dead_sizes(const at::Tensor& t) {
  const at::IntArrayRef strides = t.strides().vec();  // expect: torch-dangling-array-ref, confirmed
  return strides.empty() ? 1 : strides.back();
}

float dead_values(const at::Tensor& t) {
  const float* doubled = t.mul(2).data_ptr<float>();  // expect: torch-dangling-data-ptr, confirmed
  return *doubled;
}
