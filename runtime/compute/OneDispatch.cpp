#include "runtime/compute/OneDispatch.h"

#include "runtime/compute/DescriptorTypes.h"
#include "runtime/compute/DeviceState.h"

#include <bit>

namespace backend_tidy::shim {

using spirv::Resource;

constexpr VkShaderStageFlagBits Stage = VK_SHADER_STAGE_COMPUTE_BIT;
constexpr uint32_t ImageSide = 4;

template <class Handle, class Info>
Handle OneDispatch::make(VkResult (*Create)(VkDevice, const Info *,
                                            const VkAllocationCallbacks *,
                                            Handle *),
                         void (*Destroy)(VkDevice, Handle,
                                         const VkAllocationCallbacks *),
                         const Info &Given) {
  Handle Made;
  succeed(Create(On.handle(), &Given, nullptr, &Made), "creating an object");
  Cleanups.emplace_back([=, this] { Destroy(On.handle(), Made, nullptr); });
  return Made;
}

OneDispatch::OneDispatch(Device &On) : On(On) {
  const VkCommandBufferAllocateInfo Allocation{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = make(vkCreateCommandPool, vkDestroyCommandPool,
                          {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                           .queueFamilyIndex = On.queueFamily()}),
      .commandBufferCount = 1};
  succeed(vkAllocateCommandBuffers(On.handle(), &Allocation, &Commands),
          "vkAllocateCommandBuffers");
  const VkCommandBufferBeginInfo Begin{
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  succeed(vkBeginCommandBuffer(Commands, &Begin), "vkBeginCommandBuffer");
}

OneDispatch::~OneDispatch() {
  for (; !Cleanups.empty(); Cleanups.pop_back())
    Cleanups.back()();
}

void OneDispatch::bindBuffer(const Resource &At, uint32_t Count,
                             const Buffer &To) {
  Descriptors.push_back({At.Set,
                         {At.Binding, descriptorTypeOf(At), Count, Stage},
                         {To.handle(), 0, VK_WHOLE_SIZE}});
}

static VkFormat formatOf(const spirv::Module &Of,
                         const spirv::Instruction &Image) {
  const spirv::Instruction &Number = Of.definition(Image[0]);
  if (Number.Code == spirv::Op::OpTypeInt)
    return Number[1] != 0 ? VK_FORMAT_R32G32B32A32_SINT
                          : VK_FORMAT_R32G32B32A32_UINT;
  return Image[6] == spirv::word(spv::ImageFormat::Rgba16f)
             ? VK_FORMAT_R16G16B16A16_SFLOAT
             : VK_FORMAT_R32G32B32A32_SFLOAT;
}

void OneDispatch::bindBlankImage(const Resource &At, uint32_t Count,
                                 const spirv::Module &Of) {
  const spirv::Instruction &Declared = Of.definition(At.Type);
  // SPIR-V and Vulkan both number one, two and three dimensions from 0.
  const uint32_t Last = std::min(Declared[1], 2U);
  const VkImage Image =
      make(vkCreateImage, vkDestroyImage,
           {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
            .imageType = VkImageType(Last),
            .format = formatOf(Of, Declared),
            .extent = {ImageSide, Last > 0 ? ImageSide : 1,
                       Last > 1 ? ImageSide : 1},
            .mipLevels = 1,
            .arrayLayers = 1,
            .samples = VK_SAMPLE_COUNT_1_BIT,
            .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT});
  VkMemoryRequirements Needs;
  vkGetImageMemoryRequirements(On.handle(), Image, &Needs);
  succeed(vkBindImageMemory(
              On.handle(), Image,
              make(vkAllocateMemory, vkFreeMemory,
                   {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, Needs.size,
                    uint32_t(std::countr_zero(Needs.memoryTypeBits))}),
              0),
          "vkBindImageMemory");
  const VkImageSubresourceRange Whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  const VkImageMemoryBarrier Ready{.sType =
                                       VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                   .image = Image,
                                   .subresourceRange = Whole};
  vkCmdPipelineBarrier(Commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                       VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0, nullptr, 0,
                       nullptr, 1, &Ready);
  const bool IsArrayed = Declared[3] != 0;
  Descriptors.push_back(
      {.Set = At.Set,
       .Slot = {At.Binding, descriptorTypeOf(At), Count, Stage},
       .Image = {
           make(vkCreateSampler, vkDestroySampler,
                {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}),
           make(vkCreateImageView, vkDestroyImageView,
                {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                 .image = Image,
                 .viewType = VkImageViewType(
                     Last + (IsArrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : 0)),
                 .format = formatOf(Of, Declared),
                 .subresourceRange = Whole}),
           VK_IMAGE_LAYOUT_GENERAL}});
}

VkPipelineLayout OneDispatch::bindSets(uint32_t PushedBytes) {
  // Variables of several types may share a binding.
  std::map<uint32_t, std::map<uint32_t, const Descriptor *>> BySet{{0, {}}};
  std::vector<VkDescriptorPoolSize> Room{
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}};
  for (const Descriptor &One : Descriptors) {
    BySet[One.Set][One.Slot.binding] = &One;
    Room.push_back({One.Slot.descriptorType, One.Slot.descriptorCount});
  }
  const uint32_t SetCount = BySet.rbegin()->first + 1;
  std::vector<VkDescriptorSetLayout> Layouts;
  for (uint32_t Set = 0; Set < SetCount; ++Set) {
    std::vector<VkDescriptorSetLayoutBinding> Slots;
    for (const auto &[Binding, One] : BySet[Set])
      Slots.push_back(One->Slot);
    Layouts.push_back(make(vkCreateDescriptorSetLayout,
                           vkDestroyDescriptorSetLayout,
                           {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                            nullptr, 0, uint32_t(Slots.size()), Slots.data()}));
  }
  const VkDescriptorSetAllocateInfo Allocation{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
      make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
           {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, SetCount,
            uint32_t(Room.size()), Room.data()}),
      SetCount, Layouts.data()};
  std::vector<VkDescriptorSet> Sets(SetCount);
  succeed(vkAllocateDescriptorSets(On.handle(), &Allocation, Sets.data()),
          "vkAllocateDescriptorSets");
  for (const auto &[Set, Bindings] : BySet)
    for (const auto &[Binding, One] : Bindings)
      for (uint32_t Element = 0; Element < One->Slot.descriptorCount;
           ++Element) {
        const VkWriteDescriptorSet Write{
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = Sets[Set],
            .dstBinding = Binding,
            .dstArrayElement = Element,
            .descriptorCount = 1,
            .descriptorType = One->Slot.descriptorType,
            .pImageInfo = &One->Image,
            .pBufferInfo = &One->Buffer};
        vkUpdateDescriptorSets(On.handle(), 1, &Write, 0, nullptr);
      }
  const VkPushConstantRange Pushed{Stage, 0, PushedBytes};
  const VkPipelineLayout Layout =
      make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
           {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, SetCount,
            Layouts.data(), PushedBytes != 0, &Pushed});
  vkCmdBindDescriptorSets(Commands, VK_PIPELINE_BIND_POINT_COMPUTE, Layout, 0,
                          SetCount, Sets.data(), 0, nullptr);
  return Layout;
}

static VkResult createPipeline(VkDevice Owner,
                               const VkComputePipelineCreateInfo *Info,
                               const VkAllocationCallbacks *Memory,
                               VkPipeline *Made) {
  return vkCreateComputePipelines(Owner, VK_NULL_HANDLE, 1, Info, Memory, Made);
}

void OneDispatch::run(const Dispatch &What, std::span<const uint32_t> Code,
                      const std::string &Entry) {
  const VkPipelineLayout Layout = bindSets(What.PushConstants.size());
  std::vector<VkSpecializationMapEntry> Entries;
  std::vector<uint32_t> Values;
  for (const auto &[Id, Value] : What.Constants) {
    Entries.push_back(
        {Id, uint32_t(Values.size() * sizeof Value), sizeof Value});
    Values.push_back(Value);
  }
  const VkSpecializationInfo Constants{uint32_t(Entries.size()), Entries.data(),
                                       std::span(Values).size_bytes(),
                                       Values.data()};
  vkCmdBindPipeline(
      Commands, VK_PIPELINE_BIND_POINT_COMPUTE,
      make(createPipeline, vkDestroyPipeline,
           {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                      nullptr, 0, Stage,
                      make(vkCreateShaderModule, vkDestroyShaderModule,
                           {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                            nullptr, 0, Code.size_bytes(), Code.data()}),
                      Entry.c_str(), &Constants},
            .layout = Layout}));
  if (!What.PushConstants.empty())
    vkCmdPushConstants(Commands, Layout, Stage, 0, What.PushConstants.size(),
                       What.PushConstants.data());
  vkCmdDispatch(Commands, What.Groups[0], What.Groups[1], What.Groups[2]);
  const std::scoped_lock Held(On.state().Lock);
  finishCompute(Commands, On.queue());
}

} // namespace backend_tidy::shim
