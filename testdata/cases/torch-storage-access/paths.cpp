// More ways to show that a tensor has no storage, and to guard against it.
#include <ATen/ATen.h>
#include <torch/library.h>

namespace paths {

bool supported(const at::Tensor&);

void family(const at::Tensor& t, const at::Tensor& other) {
  if (!t.is_vulkan()) return;
  t.data_ptr<float>();                     // expect: torch-storage-access
  t.accessor<float, 2>();                  // expect: torch-storage-access
  t.packed_accessor32<float, 1>();         // expect: torch-storage-access
  other.is_alias_of(t);                    // expect: torch-storage-access
  t.unsafeGetTensorImpl()->storage();      // expect: torch-storage-access
  t.getIntrusivePtr()->data();             // expect: torch-storage-access
  t.contiguous().data_ptr();               // expect: torch-storage-access
  at::empty({2}, t.options()).data_ptr();  // expect: torch-storage-access
  at::empty({2}, t.options().device(at::kCPU)).data_ptr();
  at::empty({2}, at::kFloat).data_ptr();
  t.to(at::kCPU).data_ptr();
  t.to(other.device()).data_ptr();
  t.cpu().contiguous().data_ptr();
  t.data().sizes();
}

void base_and_impl(const at::TensorBase& t, c10::TensorImpl* impl) {
  if (t.is_mkldnn()) t.storage();                                     // expect: torch-storage-access
  if (impl->device_type() == at::kIPU) impl->storage();               // expect: torch-storage-access
  if (impl->key_set().has(c10::DispatchKey::Metal)) impl->storage();  // expect: torch-storage-access
  if (impl->is_cuda()) impl->storage();
}

void placeholders(const at::Tensor& t) {
  if (t.is_xla()) t.storage();
  if (t.is_meta()) t.data_ptr();                    // expect: torch-storage-access
  if (t.is_xla() && t.has_storage()) t.data_ptr();  // expect: torch-storage-access
  if (t.has_storage()) t.data_ptr();
}

void switched(const at::Tensor& t) {
  switch (t.device().type()) {
    case at::kCUDA:
    case at::kVulkan: t.storage(); break;  // expect: torch-storage-access
    case at::kCPU: t.storage(); break;
    default: break;
  }
}

void factories(const at::Tensor& t, at::Device device, bool offload) {
  at::zeros({2}, at::device(at::kVulkan).dtype(at::kFloat)).storage();   // expect: torch-storage-access
  at::empty_like(t, at::TensorOptions().layout(at::kSparse)).storage();  // expect: torch-storage-access
  at::empty({2}, device).storage();
  if (device.is_ipu()) t.to(device).storage();  // expect: torch-storage-access
  (offload ? t.vulkan() : t).storage();         // expect: torch-storage-access
  t.to_sparse().storage();                      // expect: torch-storage-access
  t.to_sparse().to_dense().storage();
}

void same_device(const at::Tensor& a, const at::Tensor& b) {
  TORCH_CHECK(a.device() == b.device());
  b.storage();
  TORCH_CHECK(a.is_vulkan());
  b.storage();  // expect: torch-storage-access
}

void not_evidence(const at::Tensor& t) {
  if (!t.is_cpu()) t.storage();
  if (!t.is_sparse()) t.storage();
  if (t.is_vulkan() && t.has_storage()) t.storage();
  if (t.is_vulkan() && supported(t)) t.storage();
  if (t.device().type() == at::kPrivateUse1) t.storage();
}

void lists(const at::Tensor& t) {
  if (t.is_xla() || t.is_lazy()) return;
  if (t.has_storage()) t.storage();
  if (t.is_cpu()) t.storage_offset();
  t.storage();  // expect: torch-storage-access
}

void allow_list(const at::Tensor& t) {
  if (t.is_xla() || t.is_lazy()) return;
  TORCH_CHECK(t.is_cpu() || t.is_cuda());
  t.storage();
}

bool probed(const at::Tensor& t) {
  if (!t.is_vulkan()) return true;
  try {
    t.storage();
    return true;
  } catch (const c10::Error&) {
    return false;
  }
}

static void host_only(const at::Tensor& t) { t.data_ptr(); }
void converts_first(const at::Tensor& t) { host_only(t.is_vulkan() ? t.cpu() : t); }

at::Tensor second_tensor(const at::Tensor& self, const at::Tensor& scalar) {
  scalar.data_ptr();
  return self;
}

at::Tensor in_helper_block(const at::Tensor& self) {
  self.storage();  // expect: torch-storage-access
  return self;
}

at::Tensor wrapped(const at::Tensor& self) {
  self.storage();  // expect: torch-storage-access
  return self;
}

template <at::Tensor (*F)(const at::Tensor&)>
struct Wrapper {
  static at::Tensor wrap(const at::Tensor& self) { return F(self); }
};

at::Tensor sparse_kernel(const at::Tensor& self) {
  self._values().data_ptr();
  self.data_ptr();  // expect: torch-storage-access
  return self;
}

at::Tensor& copy_(at::Tensor& self, const at::Tensor&, bool) {
  self.data_ptr();
  return self;
}

static void register_more(torch::Library& m) { m.impl("sin", in_helper_block); }

TORCH_LIBRARY_IMPL(aten, Vulkan, m) {
  m.impl("mul.Tensor", second_tensor);
  m.impl("cos", Wrapper<wrapped>::wrap);
  m.impl("copy_", copy_);
  m.impl("tan", [](const at::Tensor& self) {
    self.data_ptr();  // expect: torch-storage-access
    return self;
  });
  register_more(m);
}

TORCH_LIBRARY_IMPL(aten, SparseCPU, m) { m.impl("abs", TORCH_FN(sparse_kernel)); }

}  // namespace paths
