#include "runtime/probe/ProbeImpl.h"

#include <c10/core/CPUAllocator.h>

#include <utility>

namespace backend_tidy::shim {

static c10::DispatchKeySet keysFor(c10::DeviceType Type,
                                   c10::ScalarType Element) {
  return c10::DispatchKeySet(ProbeKey).add(
      c10::computeDispatchKey(Element, c10::kStrided, c10::Device(Type)));
}

/// It keeps the buffer alive.
static c10::Storage storageOver(const std::shared_ptr<Buffer> &Data, void *At,
                                c10::Device Where) {
  using Owner = std::shared_ptr<Buffer>;
  return {c10::Storage::use_byte_size_t(), Data->bytes(),
          c10::DataPtr(
              At, new Owner(Data),
              [](void *Held) { delete static_cast<Owner *>(Held); }, Where),
          c10::GetCPUAllocator(), /*resizable=*/true};
}

ProbeImpl::ProbeImpl(c10::Device Presented, Storage Holds,
                     std::shared_ptr<Buffer> Data, const c10::TensorImpl &Shape)
    : TensorImpl(
          keysFor(Presented.type(), c10::typeMetaToScalarType(Shape.dtype())),
          Shape.dtype(), Presented),
      Holds(Holds), Data(std::move(Data)) {
  takeShape(Shape);
  noteConstruction(*this);
}

ProbeImpl::~ProbeImpl() { noteDestruction(*this); }

void ProbeImpl::takeShape(const c10::TensorImpl &Shape) {
  void *Shown = Holds == Storage::Real ? Data->data() : nullptr;
  if (Holds == Storage::None)
    set_storage_access_should_throw();
  else if (!storage_ || storage_.data_ptr().get() != Shown)
    storage_ = storageOver(Data, Shown, device());
  sizes_and_strides_.set_sizes(Shape.sizes());
  std::copy(Shape.strides().begin(), Shape.strides().end(),
            sizes_and_strides_.strides_begin());
  storage_offset_ = Shape.storage_offset();
  refresh_numel();
  refresh_contiguous();
}

at::Tensor ProbeImpl::viewAs(const c10::TensorImpl &Shape) const {
  auto Made = c10::make_intrusive<ProbeImpl>(device(), Holds, Data, Shape);
  Made->storage_ = storage_;
  return at::Tensor(std::move(Made));
}

at::Tensor ProbeImpl::onHost() const {
  auto Host = c10::make_intrusive<c10::TensorImpl>(
      storageOver(Data, Data->data(), c10::kCPU),
      c10::DispatchKeySet(c10::DispatchKey::CPU), dtype());
  Host->set_sizes_and_strides(sizes(), strides());
  Host->set_storage_offset(storage_offset());
  return at::Tensor(std::move(Host));
}

c10::intrusive_ptr<c10::TensorImpl>
ProbeImpl::shallow_copy_and_detach(const c10::VariableVersion &Counter,
                                   bool AllowChange) const {
  auto Copy = c10::make_intrusive<ProbeImpl>(device(), Holds, Data, *this);
  copy_tensor_metadata(this, Copy.get(), Counter, AllowChange);
  noteShallowCopy(*this, *Copy);
  return Copy;
}

c10::intrusive_ptr<c10::TensorImpl>
ProbeImpl::shallow_copy_and_detach(c10::VariableVersion &&Counter,
                                   bool AllowChange) const {
  return shallow_copy_and_detach(std::as_const(Counter), AllowChange);
}

void ProbeImpl::shallow_copy_from(const c10::intrusive_ptr<TensorImpl> &From) {
  const auto *Other = dynamic_cast<const ProbeImpl *>(From.get());
  TORCH_CHECK(Other, "a probe tensor can take only another one's data");
  TensorImpl::shallow_copy_from(From);
  Holds = Other->Holds;
  Data = Other->Data;
}

bool isProbe(const at::Tensor &Tensor) { return ProbeImpl::of(Tensor); }

} // namespace backend_tidy::shim
