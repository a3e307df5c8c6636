// The log of one recorded dispatch, with the descriptor set that binds it.
#pragma once

#include "runtime/instrument/Log.h"
#include "runtime/trace/Format.h"

#include <vulkan/vulkan_core.h>

#include <memory>

namespace backend_tidy::layer {

/// A device, as the layers below see it.
struct Driver {
  VkDevice Device;
  PFN_vkGetDeviceProcAddr Lookup;
  VkPhysicalDeviceMemoryProperties Memory;
  /// Of a set that holds only a log.
  VkDescriptorSetLayout LogLayout = VK_NULL_HANDLE;
};

/// A command of a Driver.
#define BELOW(Of, Name)                                                        \
  reinterpret_cast<PFN_##Name>((Of).Lookup((Of).Device, #Name))

class DispatchLog {
public:
  using Sites = std::shared_ptr<const std::vector<instrument::Site>>;

  /// Without \p IsDetailed, it takes only the indices that are out of range.
  DispatchLog(const Driver &On, Sites Of, bool IsDetailed);
  DispatchLog(const DispatchLog &) = delete;
  DispatchLog &operator=(const DispatchLog &) = delete;
  ~DispatchLog();

  /// Null if the device had no memory left.
  [[nodiscard]] VkDescriptorSet set() const { return Set; }
  /// Reports what the dispatch has recorded, and empties the log.
  void drain();

private:
  const Driver &On;
  Sites Of;
  trace::StackId Recorded;
  VkBuffer Buffer = VK_NULL_HANDLE;
  VkDeviceMemory Memory = VK_NULL_HANDLE;
  VkDescriptorPool Pool = VK_NULL_HANDLE;
  VkDescriptorSet Set = VK_NULL_HANDLE;
  std::span<uint32_t> Words;
};

} // namespace backend_tidy::layer
