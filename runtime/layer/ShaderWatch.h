// Instruments a program's compute pipelines, and reads their logs.
//
// Each gets a layout with one more descriptor set than the program's own, so
// that the sets and push constants which the program binds stay valid.
#pragma once

#include <vulkan/vulkan_core.h>

#include <string_view>

namespace backend_tidy::layer {

/// Starts to follow a device. \p Lookup leads down the chain of layers.
void watchShaders(VkDevice Device, PFN_vkGetDeviceProcAddr Lookup,
                  const VkPhysicalDeviceLimits &Limits,
                  const VkPhysicalDeviceMemoryProperties &Memory);

/// A hook that goes on to \p Next, or \p Next itself.
PFN_vkVoidFunction withShaderWatch(VkDevice Device, std::string_view Name,
                                   PFN_vkVoidFunction Next);

} // namespace backend_tidy::layer
