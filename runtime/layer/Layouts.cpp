#include "runtime/layer/Layouts.h"

#include "runtime/compute/DescriptorTypes.h"
#include "runtime/trace/Trace.h"

#include <algorithm>

namespace backend_tidy::layer {

using spirv::Resource;

static void violate(const char *Vuid, const std::string &Message) {
  trace::record(trace::Event::Violation, trace::captureStack(),
                "vkCreateComputePipelines", Vuid, Message);
}

static bool suits(VkDescriptorType Given, const Resource &One) {
  switch (Given) {
  case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
    return One.Kind == Resource::StorageBuffer;
  case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
  case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
    return One.Kind == Resource::UniformBuffer;
  default:
    return Given == shim::descriptorTypeOf(One) ||
           One.Kind == Resource::Other ||
           Given == VK_DESCRIPTOR_TYPE_MUTABLE_VALVE;
  }
}

void checkLayout(const PipelineLayout &Given, const spirv::Interface &Takes) {
  uint32_t End = 0;
  for (const VkPushConstantRange &One : Given.Ranges)
    if ((One.stageFlags & VK_SHADER_STAGE_COMPUTE_BIT) != 0)
      End = One.offset + One.size;
  if (End < Takes.PushedBytes)
    violate("VUID-VkComputePipelineCreateInfo-layout-07987",
            "the shader reads " + std::to_string(Takes.PushedBytes) +
                " bytes of push constants, and its layout has " +
                std::to_string(End));

  for (const Resource &One : Takes.Resources) {
    const SetLayout &Set =
        One.Set < Given.Sets.size() ? Given.Sets[One.Set] : SetLayout();
    const auto Slot = std::ranges::find(Set, One.Binding,
                                        &VkDescriptorSetLayoutBinding::binding);
    const std::string Used = "the shader uses '" + One.Name + "' at binding " +
                             std::to_string(One.Binding) + " of set " +
                             std::to_string(One.Set);
    if (Slot == Set.end() || Slot->descriptorCount == 0 ||
        (Slot->stageFlags & VK_SHADER_STAGE_COMPUTE_BIT) == 0)
      violate("VUID-VkComputePipelineCreateInfo-layout-07988",
              Used + ", which its layout lacks");
    else if (!suits(Slot->descriptorType, One))
      violate("VUID-VkComputePipelineCreateInfo-layout-07990",
              Used + ", where its layout has another type");
  }
}

} // namespace backend_tidy::layer
