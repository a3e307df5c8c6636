// Chooses the memory for a buffer that the host reads.
#pragma once

#include <vulkan/vulkan_core.h>

namespace backend_tidy::shim {

/// Vulkan promises such a type for every buffer.
inline uint32_t mappableType(const VkPhysicalDeviceMemoryProperties &Memory,
                             uint32_t Allowed) {
  constexpr VkMemoryPropertyFlags Wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  uint32_t Index = 0;
  while ((Allowed >> Index & 1) == 0 ||
         (Memory.memoryTypes[Index].propertyFlags & Wanted) != Wanted)
    ++Index;
  return Index;
}

} // namespace backend_tidy::shim
