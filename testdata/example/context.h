// The Vulkan device that the backend's tensors live on.
#pragma once

#include <vulkan/vulkan.h>

namespace glint {

struct Context {
  VkPhysicalDevice gpu;
  VkDevice device;
};

// Opened on first use.
const Context &context();

uint32_t host_visible_memory(const Context &context, uint32_t allowed_types);

} // namespace glint
