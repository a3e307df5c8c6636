// The layer follows a call's pointers, and asks AddressSanitizer whether they live.
#include "create.h"

#include <cstdlib>
#include <vector>

void from_the_heap(VkDevice device, VkBuffer* out) {
  VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, 4, VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
  info.queueFamilyIndexCount = 1;
  {
    const std::vector<uint32_t> families(1);
    info.pQueueFamilyIndices = families.data();  // expect: vulkan-dangling-create-info, confirmed, pQueueFamilyIndices points to heap memory
  }
  vkCreateBuffer(device, &info, nullptr, out);
}

void one_behind_the_other(VkDevice device, VkSemaphore* out) {
  VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
  {
    VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, info.pNext};
    info.pNext = &type;  // expect: vulkan-dangling-create-info, confirmed, pNext points to stack memory
  }
  vkCreateSemaphore(device, &info, nullptr, out);
}

void mended_at_run_time(VkDevice device, VkSemaphore* out) {
  VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
  {
    VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO};
    info.pNext = &type;  // expect: vulkan-dangling-create-info, not-reproduced, saw no use of dead memory
  }
  if (std::getenv("PATH"))
    info.pNext = nullptr;
  vkCreateSemaphore(device, &info, nullptr, out);
}
