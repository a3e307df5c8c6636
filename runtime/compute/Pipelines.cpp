#include "runtime/compute/Pipelines.h"

#include "runtime/compute/DeviceState.h"

#include <span>

namespace backend_tidy::shim {

constexpr uint32_t FillCode[] = {
#include "fill.inc"
};
constexpr uint32_t CopyCode[] = {
#include "copy.inc"
};
constexpr uint32_t UpdateCode[] = {
#include "update.inc"
};
/// By Kernel.
constexpr std::array<std::span<const uint32_t>, 3> Code{FillCode, CopyCode,
                                                        UpdateCode};
constexpr uint32_t BindingCount = std::tuple_size_v<Pipelines::Bindings>;

Pipelines::Pipelines(const Device &On) : Owner(On.handle()), Queue(On.queue()) {
  createLayouts();
  createCommands(On.queueFamily());
}

Pipelines::~Pipelines() {
  for (VkPipeline One : Compiled)
    vkDestroyPipeline(Owner, One, nullptr);
  vkDestroyCommandPool(Owner, Pool, nullptr);
  vkDestroyDescriptorPool(Owner, Descriptors, nullptr);
  vkDestroyPipelineLayout(Owner, Layout, nullptr);
  vkDestroyDescriptorSetLayout(Owner, SetLayout, nullptr);
}

void Pipelines::createLayouts() {
  std::array<VkDescriptorSetLayoutBinding, BindingCount> Slots;
  for (uint32_t Index = 0; Index < BindingCount; ++Index)
    Slots[Index] = {Index, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                    VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
  const VkDescriptorSetLayoutCreateInfo SetInfo{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = BindingCount,
      .pBindings = Slots.data()};
  succeed(vkCreateDescriptorSetLayout(Owner, &SetInfo, nullptr, &SetLayout),
          "vkCreateDescriptorSetLayout");
  const VkPipelineLayoutCreateInfo LayoutInfo{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = 1,
      .pSetLayouts = &SetLayout};
  succeed(vkCreatePipelineLayout(Owner, &LayoutInfo, nullptr, &Layout),
          "vkCreatePipelineLayout");

  const VkDescriptorPoolSize Room{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  BindingCount};
  const VkDescriptorPoolCreateInfo PoolInfo{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
      .maxSets = 1,
      .poolSizeCount = 1,
      .pPoolSizes = &Room};
  succeed(vkCreateDescriptorPool(Owner, &PoolInfo, nullptr, &Descriptors),
          "vkCreateDescriptorPool");
  const VkDescriptorSetAllocateInfo Allocation{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = Descriptors,
      .descriptorSetCount = 1,
      .pSetLayouts = &SetLayout};
  succeed(vkAllocateDescriptorSets(Owner, &Allocation, &Set),
          "vkAllocateDescriptorSets");
}

void Pipelines::createCommands(uint32_t QueueFamily) {
  const VkCommandPoolCreateInfo PoolInfo{
      .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
      .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
      .queueFamilyIndex = QueueFamily};
  succeed(vkCreateCommandPool(Owner, &PoolInfo, nullptr, &Pool),
          "vkCreateCommandPool");
  const VkCommandBufferAllocateInfo Allocation{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = Pool,
      .commandBufferCount = 1};
  succeed(vkAllocateCommandBuffers(Owner, &Allocation, &Commands),
          "vkAllocateCommandBuffers");
}

VkPipeline Pipelines::pipeline(Kernel Which) {
  const auto Index = static_cast<size_t>(Which);
  if (Compiled[Index])
    return Compiled[Index];
  const VkShaderModuleCreateInfo ModuleInfo{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
      .codeSize = Code[Index].size_bytes(),
      .pCode = Code[Index].data()};
  VkShaderModule Module;
  succeed(vkCreateShaderModule(Owner, &ModuleInfo, nullptr, &Module),
          "vkCreateShaderModule");
  const VkComputePipelineCreateInfo Info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = Module,
                .pName = "main"},
      .layout = Layout};
  const VkResult Result = vkCreateComputePipelines(
      Owner, VK_NULL_HANDLE, 1, &Info, nullptr, &Compiled[Index]);
  vkDestroyShaderModule(Owner, Module, nullptr);
  succeed(Result, "vkCreateComputePipelines");
  return Compiled[Index];
}

void Pipelines::run(Kernel Which, const Bindings &Buffers,
                    uint32_t Workgroups) {
  for (uint32_t Index = 0; Index < BindingCount; ++Index) {
    const VkDescriptorBufferInfo Whole{Buffers[Index], 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet Write{
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = Set,
        .dstBinding = Index,
        .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        .pBufferInfo = &Whole};
    vkUpdateDescriptorSets(Owner, 1, &Write, 0, nullptr);
  }

  const VkCommandBufferBeginInfo Begin{
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  succeed(vkBeginCommandBuffer(Commands, &Begin), "vkBeginCommandBuffer");
  vkCmdBindPipeline(Commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline(Which));
  vkCmdBindDescriptorSets(Commands, VK_PIPELINE_BIND_POINT_COMPUTE, Layout, 0,
                          1, &Set, 0, nullptr);
  vkCmdDispatch(Commands, Workgroups, 1, 1);
  finishCompute(Commands, Queue);
}

} // namespace backend_tidy::shim
