// Real Vulkan objects for a witness's input. None is ever destroyed.
#include "runtime/compute/DeviceState.h"

#pragma GCC visibility push(default)
#include <backend-tidy/Witness.h>
#pragma GCC visibility pop

#include <array>
#include <bit>
#include <cstdlib>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>

using namespace backend_tidy::shim;

/// Room for the largest sizes that the analysis chooses.
constexpr size_t AmpleBytes = size_t{16} << 20;
constexpr VkFormat Format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr uint32_t Side = 256;

/// Calls a `vkCreate` command.
template <class Info, class Handle>
static Handle create(VkResult (*Command)(VkDevice, const Info *,
                                         const VkAllocationCallbacks *,
                                         Handle *),
                     const std::type_identity_t<Info> &Wanted) {
  Handle Made;
  succeed(Command(Device::shared().handle(), &Wanted, nullptr, &Made),
          "making a witness's input");
  return Made;
}

/// Calls a `vkAllocate` command for one object of a pool.
template <class Info, class Handle>
static Handle allocate(VkResult (*Command)(VkDevice, const Info *, Handle *),
                       const std::type_identity_t<Info> &Wanted) {
  Handle Made;
  succeed(Command(Device::shared().handle(), &Wanted, &Made),
          "making a witness's input");
  return Made;
}

static VkCommandPool commandPool() {
  return create(vkCreateCommandPool,
                {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                 .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                 .queueFamilyIndex = Device::shared().queueFamily()});
}

static VkCommandBuffer commandBuffer() {
  VkCommandBuffer Commands =
      allocate(vkAllocateCommandBuffers,
               {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                .commandPool = commandPool(),
                .commandBufferCount = 1});
  const VkCommandBufferBeginInfo Begin{
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  succeed(vkBeginCommandBuffer(Commands, &Begin), "vkBeginCommandBuffer");
  return Commands;
}

static VkBuffer buffer() {
  return (new Buffer(Device::shared(), AmpleBytes))->handle();
}

static VkDeviceMemory memory() {
  VkDeviceMemory Memory = (new Buffer(Device::shared(), AmpleBytes))->memory();
  vkUnmapMemory(Device::shared().handle(), Memory);
  return Memory;
}

/// Memory of a type that \p Needs allows.
static VkDeviceMemory memoryFor(const VkMemoryRequirements &Needs) {
  return create(vkAllocateMemory,
                {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                 .allocationSize = Needs.size,
                 .memoryTypeIndex = static_cast<uint32_t>(
                     std::countr_zero(Needs.memoryTypeBits))});
}

static VkBufferView bufferView() {
  VkDevice On = Device::shared().handle();
  VkBuffer Texels = create(vkCreateBuffer,
                           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                            .size = Side,
                            .usage = VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT});
  VkMemoryRequirements Needs;
  vkGetBufferMemoryRequirements(On, Texels, &Needs);
  succeed(vkBindBufferMemory(On, Texels, memoryFor(Needs), 0),
          "vkBindBufferMemory");
  return create(vkCreateBufferView,
                {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                 .buffer = Texels,
                 .format = Format,
                 .range = VK_WHOLE_SIZE});
}

static VkImage image() {
  VkDevice On = Device::shared().handle();
  VkImage Image =
      create(vkCreateImage,
             {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
              .imageType = VK_IMAGE_TYPE_2D,
              .format = Format,
              .extent = {Side, Side, 1},
              .mipLevels = 1,
              .arrayLayers = 1,
              .samples = VK_SAMPLE_COUNT_1_BIT,
              .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                       VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                       VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements Needs;
  vkGetImageMemoryRequirements(On, Image, &Needs);
  succeed(vkBindImageMemory(On, Image, memoryFor(Needs), 0),
          "vkBindImageMemory");
  return Image;
}

static VkImageView imageView() {
  return create(vkCreateImageView,
                {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                 .image = image(),
                 .viewType = VK_IMAGE_VIEW_TYPE_2D,
                 .format = Format,
                 .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
}

/// With one storage buffer, at binding 0.
static VkDescriptorSetLayout setLayout() {
  const VkDescriptorSetLayoutBinding Slot{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                          1, VK_SHADER_STAGE_ALL, nullptr};
  return create(vkCreateDescriptorSetLayout,
                {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                 .bindingCount = 1,
                 .pBindings = &Slot});
}

static VkDescriptorPool descriptorPool() {
  constexpr uint32_t Ample = 64;
  std::vector<VkDescriptorPoolSize> Room;
  for (int Type = 0; Type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT; ++Type)
    Room.push_back({static_cast<VkDescriptorType>(Type), Ample});
  return create(vkCreateDescriptorPool,
                {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                 .maxSets = Ample,
                 .poolSizeCount = static_cast<uint32_t>(Room.size()),
                 .pPoolSizes = Room.data()});
}

static VkDescriptorSet descriptorSet() {
  VkDescriptorSetLayout Layout = setLayout();
  return allocate(vkAllocateDescriptorSets,
                  {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                   .descriptorPool = descriptorPool(),
                   .descriptorSetCount = 1,
                   .pSetLayouts = &Layout});
}

static VkPipelineLayout pipelineLayout() {
  const VkPushConstantRange Constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
  VkDescriptorSetLayout Set = setLayout();
  return create(vkCreatePipelineLayout,
                {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                 .setLayoutCount = 1,
                 .pSetLayouts = &Set,
                 .pushConstantRangeCount = 1,
                 .pPushConstantRanges = &Constants});
}

static VkShaderModule shaderModule() {
  static constexpr auto Code = std::to_array<uint32_t>({
#include "idle.inc"
  });
  return create(vkCreateShaderModule,
                {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                 .codeSize = sizeof(Code),
                 .pCode = Code.data()});
}

static VkPipeline pipeline() {
  const VkComputePipelineCreateInfo Info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shaderModule(),
                .pName = "main"},
      .layout = pipelineLayout()};
  VkPipeline Made;
  succeed(vkCreateComputePipelines(Device::shared().handle(), VK_NULL_HANDLE, 1,
                                   &Info, nullptr, &Made),
          "vkCreateComputePipelines");
  return Made;
}

/// With one subpass, and no attachment.
static VkRenderPass renderPass() {
  const VkSubpassDescription Only{};
  return create(vkCreateRenderPass,
                {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                 .subpassCount = 1,
                 .pSubpasses = &Only});
}

static VkFramebuffer framebuffer() {
  return create(vkCreateFramebuffer,
                {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                 .renderPass = renderPass(),
                 .width = Side,
                 .height = Side,
                 .layers = 1});
}

static VkQueryPool queryPool() {
  return create(vkCreateQueryPool,
                {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                 .queryType = VK_QUERY_TYPE_TIMESTAMP,
                 .queryCount = Side});
}

void *witnessHandle(const char *Type) {
  const std::map<std::string_view, std::function<void *()>> Makers{
      {"VkBuffer", buffer},
      {"VkBufferView", bufferView},
      {"VkCommandBuffer", commandBuffer},
      {"VkCommandPool", commandPool},
      {"VkDescriptorPool", descriptorPool},
      {"VkDescriptorSet", descriptorSet},
      {"VkDescriptorSetLayout", setLayout},
      {"VkDevice", [] { return Device::shared().handle(); }},
      {"VkDeviceMemory", memory},
      {"VkEvent",
       [] {
         return create(vkCreateEvent, {VK_STRUCTURE_TYPE_EVENT_CREATE_INFO});
       }},
      {"VkFence",
       [] {
         return create(vkCreateFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
       }},
      {"VkFramebuffer", framebuffer},
      {"VkImage", image},
      {"VkImageView", imageView},
      {"VkInstance", [] { return Device::shared().instance(); }},
      {"VkPhysicalDevice", [] { return Device::shared().physical(); }},
      {"VkPipeline", pipeline},
      {"VkPipelineCache",
       [] {
         return create(vkCreatePipelineCache,
                       {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO});
       }},
      {"VkPipelineLayout", pipelineLayout},
      {"VkQueryPool", queryPool},
      {"VkQueue", [] { return Device::shared().queue(); }},
      {"VkRenderPass", renderPass},
      {"VkSampler",
       [] {
         return create(vkCreateSampler,
                       {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO});
       }},
      {"VkSemaphore",
       [] {
         return create(vkCreateSemaphore,
                       {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
       }},
      {"VkShaderModule", shaderModule}};
  const auto Found = Makers.find(Type);
  if (Found == Makers.end())
    throw std::invalid_argument(std::string("a witness cannot make a ") + Type);
  return Found->second();
}

void *witnessCommand(const char *Name) {
  return reinterpret_cast<void *>(
      vkGetInstanceProcAddr(Device::shared().instance(), Name));
}

void *witnessMemory() { return std::calloc(AmpleBytes, 1); }
