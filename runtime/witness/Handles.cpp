// Real Vulkan objects for a witness's input. None is ever destroyed.
#include "runtime/compute/DeviceState.h"

#include <backend-tidy/Witness.h>

#include <cstdlib>
#include <stdexcept>
#include <string>

using namespace backend_tidy::shim;

/// Room for the largest sizes that the analysis chooses.
constexpr size_t AmpleBytes = size_t{16} << 20;

static VkCommandPool commandPool(const Device &On) {
  const VkCommandPoolCreateInfo Info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
      .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
      .queueFamilyIndex = On.queueFamily()};
  VkCommandPool Pool;
  succeed(vkCreateCommandPool(On.handle(), &Info, nullptr, &Pool),
          "vkCreateCommandPool");
  return Pool;
}

static VkCommandBuffer commandBuffer(const Device &On) {
  const VkCommandBufferAllocateInfo Info{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = commandPool(On),
      .commandBufferCount = 1};
  VkCommandBuffer Commands;
  succeed(vkAllocateCommandBuffers(On.handle(), &Info, &Commands),
          "vkAllocateCommandBuffers");
  const VkCommandBufferBeginInfo Begin{
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  succeed(vkBeginCommandBuffer(Commands, &Begin), "vkBeginCommandBuffer");
  return Commands;
}

static VkImage image(const Device &On) {
  constexpr uint32_t Side = 256;
  const VkImageCreateInfo Info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = VK_FORMAT_R8G8B8A8_UNORM,
                               .extent = {Side, Side, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_STORAGE_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                        VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  VkImage Image;
  succeed(vkCreateImage(On.handle(), &Info, nullptr, &Image), "vkCreateImage");
  return Image;
}

/// With one storage buffer, at binding 0.
static VkDescriptorSetLayout setLayout(const Device &On) {
  const VkDescriptorSetLayoutBinding Slot{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                          1, VK_SHADER_STAGE_ALL, nullptr};
  const VkDescriptorSetLayoutCreateInfo Info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = 1,
      .pBindings = &Slot};
  VkDescriptorSetLayout Layout;
  succeed(vkCreateDescriptorSetLayout(On.handle(), &Info, nullptr, &Layout),
          "vkCreateDescriptorSetLayout");
  return Layout;
}

static VkDescriptorSet descriptorSet(const Device &On) {
  const VkDescriptorPoolSize Room{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
  const VkDescriptorPoolCreateInfo PoolInfo{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
      .maxSets = 1,
      .poolSizeCount = 1,
      .pPoolSizes = &Room};
  VkDescriptorSetLayout Layout = setLayout(On);
  VkDescriptorSetAllocateInfo Info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorSetCount = 1,
      .pSetLayouts = &Layout};
  succeed(vkCreateDescriptorPool(On.handle(), &PoolInfo, nullptr,
                                 &Info.descriptorPool),
          "vkCreateDescriptorPool");
  VkDescriptorSet Set;
  succeed(vkAllocateDescriptorSets(On.handle(), &Info, &Set),
          "vkAllocateDescriptorSets");
  return Set;
}

static VkPipelineLayout pipelineLayout(const Device &On) {
  const VkPushConstantRange Constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
  VkDescriptorSetLayout Set = setLayout(On);
  const VkPipelineLayoutCreateInfo Info{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
      .setLayoutCount = 1,
      .pSetLayouts = &Set,
      .pushConstantRangeCount = 1,
      .pPushConstantRanges = &Constants};
  VkPipelineLayout Layout;
  succeed(vkCreatePipelineLayout(On.handle(), &Info, nullptr, &Layout),
          "vkCreatePipelineLayout");
  return Layout;
}

void *witnessHandle(const char *Type) {
  Device &On = Device::shared();
  const std::string Name = Type;
  if (Name == "VkInstance")
    return On.instance();
  if (Name == "VkPhysicalDevice")
    return On.physical();
  if (Name == "VkDevice")
    return On.handle();
  if (Name == "VkQueue")
    return On.queue();
  if (Name == "VkCommandPool")
    return commandPool(On);
  if (Name == "VkCommandBuffer")
    return commandBuffer(On);
  if (Name == "VkImage")
    return image(On);
  if (Name == "VkDescriptorSet")
    return descriptorSet(On);
  if (Name == "VkPipelineLayout")
    return pipelineLayout(On);
  if (Name == "VkBuffer")
    return (new Buffer(On, AmpleBytes))->handle();
  if (Name == "VkDeviceMemory") {
    VkDeviceMemory Memory = (new Buffer(On, AmpleBytes))->memory();
    vkUnmapMemory(On.handle(), Memory);
    return Memory;
  }
  throw std::invalid_argument("a witness cannot make a " + Name);
}

void *witnessCommand(const char *Name) {
  return reinterpret_cast<void *>(
      vkGetInstanceProcAddr(Device::shared().instance(), Name));
}

void *witnessMemory() { return std::calloc(AmpleBytes, 1); }
