#include "buffer.h"

#include <stdexcept>

namespace glint {

static void succeed(VkResult result) {
  if (result != VK_SUCCESS)
    throw std::runtime_error("glint: out of device memory");
}

Buffer::Buffer(const Context &context, VkDeviceSize bytes)
    : device_(context.device) {
  VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
  info.size = (bytes + 15) / 16 * 16; // Shaders read whole vec4s.
  info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  succeed(vkCreateBuffer(device_, &info, nullptr, &handle_));

  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device_, handle_, &needs);
  VkMemoryAllocateInfo memory{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO};
  memory.allocationSize = needs.size;
  memory.memoryTypeIndex = host_visible_memory(context, needs.memoryTypeBits);
  succeed(vkAllocateMemory(device_, &memory, nullptr, &memory_));
  succeed(vkBindBufferMemory(device_, handle_, memory_, 0));
  succeed(vkMapMemory(device_, memory_, 0, VK_WHOLE_SIZE, 0, &mapped_));
}

Buffer::~Buffer() {
  vkDestroyBuffer(device_, handle_, nullptr);
  vkFreeMemory(device_, memory_, nullptr);
}

} // namespace glint
