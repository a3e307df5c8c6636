// A PyTorch device for tests, whose tensors live in Vulkan buffers.
//
// It is compiled from source against the libtorch of the code under test.
#pragma once

#include <backend-tidy/Shim.h>

#include <ATen/core/Tensor.h>

namespace backend_tidy::shim {

enum class Storage : uint8_t {
  None,        ///< storage() throws, as on Vulkan, IPU and Metal.
  Placeholder, ///< storage() works and has no data, as on XLA.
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
  explicit ProbeDevice(c10::DeviceType Type, Storage Holds = Storage::None);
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

} // namespace backend_tidy::shim
