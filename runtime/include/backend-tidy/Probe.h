// A PyTorch device for tests, whose tensors live in Vulkan buffers.
//
// It is compiled from source against the libtorch of the code under test.
#pragma once

#include <backend-tidy/Shim.h>

#include <ATen/core/Tensor.h>

namespace backend_tidy::shim {

enum class Storage : uint8_t {
  None,        ///< storage() throws, as on Vulkan, IPU and Metal.
  Placeholder, ///< storage() works and has no data, as on Lazy and XLA.
  Real,
};

/// While it lives, this thread's factories and conversions for the device type
/// give probe tensors, as in `t.to(at::kVulkan)`.
///
/// Every operator works on a probe tensor, and no kernel that is registered for
/// the device type is called. For floats, `fill_`, `copy_`, `clone`, and `add_`
/// and `mul_` with a scalar run the instrumented kernels. The others run on the
/// CPU, over the mapped buffer.
class ProbeDevice {
public:
  /// Without \p HasStrides, it is a violation to ask `as_strided` or
  /// `empty_strided` for a tensor that is not contiguous.
  explicit ProbeDevice(c10::DeviceType Type, Storage Holds = Storage::None,
                       bool HasStrides = true);
  ProbeDevice(const ProbeDevice &) = delete;
  ProbeDevice &operator=(const ProbeDevice &) = delete;
  ~ProbeDevice();

  /// Holds 1, 2, 3 and so on, in the order of memory. With no strides, it is
  /// contiguous.
  at::Tensor tensor(at::IntArrayRef Sizes, at::IntArrayRef Strides = {},
                    at::ScalarType Element = at::kFloat) const;

  /// The innermost that lives on this thread for \p Type, or null.
  static const ProbeDevice *find(c10::DeviceType Type);

  const c10::Device Presented;
  const Storage Holds;
  const bool HasStrides;

private:
  const ProbeDevice *Outer;
};

bool isProbe(const at::Tensor &Tensor);

/// The counts of the last kernel that an operator ran on this thread.
KernelTrace lastKernel();

/// Looks for shallow copies of probe tensors whose writes the source's version
/// counter misses. It writes through each copy that is still alive, so it
/// changes their values. Each fault becomes a violation.
void checkShallowCopies();

/// It is a violation if a copy of a strided \p Input is contiguous.
void checkStridesKept(const at::Tensor &Input, const at::Tensor &Result);

/// Calls one form of shallow_copy_and_detach. It is a violation if the copy
/// lacks the counter, or is of another class; in the latter case, the result is
/// null.
c10::intrusive_ptr<c10::TensorImpl> checkDetach(const c10::TensorImpl &Source,
                                                bool MovesCounter);
/// It is a violation if a copy's field does not equal its source's.
void checkFieldKept(const char *Name, bool IsEqual);

} // namespace backend_tidy::shim
