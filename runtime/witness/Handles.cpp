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
