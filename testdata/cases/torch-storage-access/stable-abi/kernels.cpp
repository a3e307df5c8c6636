#include "allocate.h"
#include "stable.h"

using torch::stable::Tensor;

void* on_vulkan(const Tensor& t) { return t.data_ptr(); }  // expect: torch-storage-access
void* tested(const Tensor& t) { return t.has_storage() ? t.data_ptr() : nullptr; }
void* on_the_cpu(const Tensor& t) { return t.data_ptr(); }
void upload(const Tensor& t) { ALLOCATE(t.numel() * 4); }                         // expect: vulkan-zero-size-allocation
void* dense(const Tensor& t) { return torch::stable::contiguous(t).data_ptr(); }  // expect: torch-dangling-data-ptr

STABLE_TORCH_LIBRARY_IMPL(cases, Vulkan, m) {
  m.impl("on_vulkan", TORCH_BOX(&on_vulkan));
  m.impl("tested", TORCH_BOX(&tested));
}
STABLE_TORCH_LIBRARY_IMPL(cases, CPU, m) { m.impl("on_the_cpu", TORCH_BOX(&on_the_cpu)); }
