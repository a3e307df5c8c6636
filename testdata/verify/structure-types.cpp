// The layer reads the sType of what a command is given.
#include <vulkan/vulkan.h>

void argument(VkDevice device, VkFence* out) {
  const VkFenceCreateInfo info{};
  vkCreateFence(device, &info, nullptr, out);  // expect: vulkan-structure-type, confirmed
}

void chained(VkDevice device, VkSemaphore* out) {
  const VkSemaphoreTypeCreateInfo kind{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &kind};
  vkCreateSemaphore(device, &info, nullptr, out);  // expect: vulkan-structure-type, confirmed
}

void pointed_to(VkPhysicalDevice physical, VkDevice* out) {
  const float priority = 1;
  VkDeviceQueueCreateInfo queue{};
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
  vkCreateDevice(physical, &info, nullptr, out);  // expect: vulkan-structure-type, confirmed
}

void none_is_read(VkCommandBuffer commands) {
  const VkMemoryBarrier barrier{};
  vkCmdPipelineBarrier(commands, 1, 1, 0, 0, &barrier, 0, nullptr, 0, nullptr);  // expect: vulkan-structure-type, not-reproduced
}

void output(VkPhysicalDevice physical) {
  VkPhysicalDeviceFeatures2 features{};
  vkGetPhysicalDeviceFeatures2(physical, &features);  // expect: vulkan-structure-type, not-run
}
