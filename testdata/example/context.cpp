#include "context.h"

#include <stdexcept>

namespace glint {

static Context open() {
  VkInstanceCreateInfo instance_info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
  VkInstance instance{};
  Context opened{};
  uint32_t count = 1;
  if (vkCreateInstance(&instance_info, nullptr, &instance) != VK_SUCCESS ||
      vkEnumeratePhysicalDevices(instance, &count, &opened.gpu) < 0 ||
      count == 0)
    throw std::runtime_error("glint: no Vulkan device");

  const float priority = 1;
  VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO};
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;
  VkDeviceCreateInfo device_info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO};
  device_info.queueCreateInfoCount = 1;
  device_info.pQueueCreateInfos = &queue;
  if (vkCreateDevice(opened.gpu, &device_info, nullptr, &opened.device) !=
      VK_SUCCESS)
    throw std::runtime_error("glint: cannot open the Vulkan device");
  return opened;
}

const Context &context() {
  static const Context shared = open();
  return shared;
}

uint32_t host_visible_memory(const Context &context, uint32_t allowed_types) {
  constexpr VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory{};
  vkGetPhysicalDeviceMemoryProperties(context.gpu, &memory);
  for (uint32_t i = 0; i < memory.memoryTypeCount; ++i)
    if ((allowed_types >> i & 1) != 0 &&
        (memory.memoryTypes[i].propertyFlags & wanted) == wanted)
      return i;
  throw std::runtime_error("glint: no host-visible memory");
}

} // namespace glint
