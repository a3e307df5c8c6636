#include <vulkan/vulkan.h>

void designated(VkDevice device, VkFence* fence) {
  VkFenceCreateInfo forgotten = {.flags = VK_FENCE_CREATE_SIGNALED_BIT};
  vkCreateFence(device, &forgotten, 0, fence);  // expect: vulkan-structure-type
  VkFenceCreateInfo marked = {.flags = 0, .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  vkCreateFence(device, &marked, 0, fence);
}

void chained(VkDevice device, VkSemaphore* semaphore) {
  VkSemaphoreTypeCreateInfo kind = {0};
  VkSemaphoreCreateInfo info;
  info = (VkSemaphoreCreateInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &kind};
  vkCreateSemaphore(device, &info, 0, semaphore);  // expect: vulkan-structure-type
}
