// A short way for cases to allocate on a real device. Each use of CREATE is a sink of its own.
#pragma once

#include <vulkan/vulkan.h>

#define CREATE(device, bytes)                                                                     \
  do {                                                                                            \
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, 0, 0, (VkDeviceSize)(bytes), \
                               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};                               \
    VkBuffer buffer;                                                                              \
    vkCreateBuffer(device, &info, 0, &buffer);                                                    \
  } while (0)
