// The type of descriptor that a shader's resource takes.
#pragma once

#include "checks/spirv/Interface.h"

#include <vulkan/vulkan_core.h>

#include <array>

namespace backend_tidy::shim {

inline VkDescriptorType descriptorTypeOf(const spirv::Resource &One) {
  constexpr std::array Types{
      VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
      VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
      VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_MAX_ENUM};
  return Types.at(One.Kind);
}

} // namespace backend_tidy::shim
