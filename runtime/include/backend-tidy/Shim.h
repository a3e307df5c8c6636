// A Vulkan layer that makes invalid calls visible, and a small compute device.
//
// Nothing here passes a std::string, so the library works with either value of
// _GLIBCXX_USE_CXX11_ABI. Everything may be used from several threads.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <vector>

#pragma GCC visibility push(default)
namespace backend_tidy::shim {

/// Puts the layer into each VkInstance that is created from now on. It sets
/// environment variables, so call it before other threads start.
void enableLayer();

/// Whether an invalid call fails with VK_ERROR_VALIDATION_FAILED_EXT instead of
/// reaching the driver. Off at first, unless BACKEND_TIDY_REFUSE is 1.
void refuseInvalidCalls(bool Refuse);

/// The texts live as long as the process.
struct Violation {
  const char *Function; ///< Such as `vkCreateBuffer`.
  const char *Code;     ///< A VUID, for a Vulkan call.
  const char *Message;
};

/// The violations since the last call; of a flood, the first 10000.
std::vector<Violation> takeViolations();

/// A device with one compute queue: the first whose name contains the value of
/// BACKEND_TIDY_DEVICE, or else a software device, or else any.
class Device {
public:
  /// Throws std::runtime_error, with the cure, if there is none.
  Device();
  ~Device();
  /// Opened on first use and never closed.
  static Device &shared();

  VkInstance instance() const;
  VkPhysicalDevice physical() const;
  VkDevice handle() const;
  VkQueue queue() const;
  uint32_t queueFamily() const;

  struct State;
  State &state() const { return *Own; }

private:
  std::unique_ptr<State> Own;
};

/// A storage buffer that is mapped, and zeroed at first. It may be empty.
class Buffer {
public:
  Buffer(Device &On, size_t Bytes);
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer();

  Device &device() const { return On; }
  VkBuffer handle() const { return Handle; }
  VkDeviceMemory memory() const { return Memory; }
  size_t bytes() const { return Bytes; }
  void *data() const { return Mapped; }

private:
  void release();

  Device &On;
  size_t Bytes;
  VkBuffer Handle = VK_NULL_HANDLE;
  VkDeviceMemory Memory = VK_NULL_HANDLE;
  void *Mapped = nullptr;
};

/// Floats in a buffer. Strides and the offset count elements.
struct View {
  static constexpr size_t MaxRank = 8;

  const Buffer &In;
  std::vector<int64_t> Sizes;
  std::vector<int64_t> Strides;
  int64_t Offset = 0;
};

/// What a kernel did, as it counted on the device.
struct KernelTrace {
  uint32_t Invocations = 0; ///< The idle ones of the last workgroup too.
  uint32_t Reads = 0;
  uint32_t Writes = 0;
  uint32_t OutOfRange = 0; ///< Accesses outside a buffer, which are skipped.
};

/// The kernels return when the device is done. They throw
/// std::invalid_argument for views that they cannot describe or do not match.
/// @{
KernelTrace fill(const View &Target, float Value);
KernelTrace copy(const View &Target, const View &Source);
/// Target = Target * Scale + Addend.
KernelTrace update(const View &Target, float Scale, float Addend);
/// @}

/// One dispatch of a compute shader of your own.
struct Dispatch {
  struct Bound {
    uint32_t Set, Binding;
    const Buffer *To;
  };

  std::vector<uint32_t> Code; ///< SPIR-V. With `glslc -g`, faults have lines.
  uint32_t Groups[3] = {1, 1, 1};
  /// Each image that the shader uses is a small blank one.
  std::vector<Bound> Buffers = {};
  std::vector<uint8_t> PushConstants = {};
  /// Specialization constants, each after its id.
  std::vector<std::pair<uint32_t, uint32_t>> Constants = {};
  /// Each fault is then a violation, whose function is the shader's FILE:LINE
  /// and whose code is the name of a rule.
  bool IsInstrumented = true;
};

/// Returns when the device is done. It throws a std::exception for a malformed
/// module, and for a resource that is missing.
void run(Device &On, const Dispatch &What);

/// Whether the layer instruments the compute pipelines of each VkDevice that is
/// created from now on, likewise. Off at first, unless BACKEND_TIDY_INSTRUMENT
/// is 1. A submission then waits for the device.
void instrumentShaders(bool Instrument);

} // namespace backend_tidy::shim
#pragma GCC visibility pop
