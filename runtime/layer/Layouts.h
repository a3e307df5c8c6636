// Holds a pipeline's layout against what its shader takes.
#pragma once

#include "checks/spirv/Interface.h"

#include <vulkan/vulkan_core.h>

namespace backend_tidy::layer {

using SetLayout = std::vector<VkDescriptorSetLayoutBinding>;

struct PipelineLayout {
  std::vector<SetLayout> Sets;
  std::vector<VkPushConstantRange> Ranges;
};

/// Records each mismatch as a violation.
void checkLayout(const PipelineLayout &Given, const spirv::Interface &Takes);

} // namespace backend_tidy::layer
