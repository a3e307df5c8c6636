// A short way for cases to allocate. Each use of ALLOCATE is a sink of its own.
#pragma once

#include <vulkan/vulkan.h>

#include <vector>

using Floats = std::vector<float>;

// A case that is run needs a real one.
#ifndef DEVICE
#define DEVICE nullptr
#endif

#define ALLOCATE(bytes)                                                                                   \
  do {                                                                                                    \
    const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, VkDeviceSize(bytes)}; \
    VkBuffer buffer;                                                                                      \
    vkCreateBuffer(DEVICE, &info, nullptr, &buffer);                                                      \
  } while (0)
