// The TensorImpl of a probe tensor.
#pragma once

#include <backend-tidy/Probe.h>

namespace backend_tidy::shim {

/// Reserved for tensors that only pose as another device's. It comes after
/// autograd and the counting of versions, which stay PyTorch's own, and before
/// every backend's kernels.
inline constexpr c10::DispatchKey ProbeKey = c10::DispatchKey::Fake;

class ProbeImpl final : public c10::TensorImpl {
public:
  /// Takes its type, sizes, strides and offset from \p Shape.
  ProbeImpl(c10::Device Presented, Storage Holds, std::shared_ptr<Buffer> Data,
            const c10::TensorImpl &Shape);
  ~ProbeImpl() override;

  /// Null for any other tensor.
  static ProbeImpl *of(const at::Tensor &Tensor) {
    return dynamic_cast<ProbeImpl *>(Tensor.unsafeGetTensorImpl());
  }

  [[nodiscard]] View view() const {
    return {*Data, sizes().vec(), strides().vec(), storage_offset()};
  }
  /// A CPU tensor over the same memory.
  [[nodiscard]] at::Tensor onHost() const;
  /// Another tensor over the same memory.
  [[nodiscard]] at::Tensor viewAs(const c10::TensorImpl &Shape) const;
  void takeShape(const c10::TensorImpl &Shape);

  [[nodiscard]] c10::intrusive_ptr<TensorImpl>
  shallow_copy_and_detach(const c10::VariableVersion &Counter,
                          bool AllowChange) const override;
  [[nodiscard]] c10::intrusive_ptr<TensorImpl>
  shallow_copy_and_detach(c10::VariableVersion &&Counter,
                          bool AllowChange) const override;
  void shallow_copy_from(const c10::intrusive_ptr<TensorImpl> &From) override;

  Storage Holds;
  std::shared_ptr<Buffer> Data;

private:
  [[nodiscard]] const char *tensorimpl_type_name() const override {
    return "ProbeImpl";
  }
};

/// What checkShallowCopies() is told.
/// @{
void noteConstruction(const ProbeImpl &Made);
void noteShallowCopy(const ProbeImpl &Source, ProbeImpl &Copy);
void noteDestruction(ProbeImpl &Dying);
/// @}

} // namespace backend_tidy::shim
