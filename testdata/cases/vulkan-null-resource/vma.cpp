#include <vma/vk_mem_alloc.h>

#include <vector>

static VmaAllocation allocate(VmaAllocator allocator, VkDeviceSize bytes) {
  if (bytes == 0)
    return VK_NULL_HANDLE;
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, bytes};
  const VmaAllocationCreateInfo how{};
  VkBuffer buffer;
  VmaAllocation allocation;
  vmaCreateBuffer(allocator, &info, &how, &buffer, &allocation, nullptr);
  return allocation;
}

void maps(VmaAllocator allocator, const std::vector<float>& data, void** out) {
  vmaMapMemory(allocator, allocate(allocator, data.size()), out);  // expect: vulkan-null-resource
}

void tests_first(VmaAllocator allocator, const std::vector<float>& data, void** out) {
  if (VmaAllocation allocation = allocate(allocator, data.size()))
    vmaMapMemory(allocator, allocation, out);
}

void frees(VmaAllocator allocator, const std::vector<float>& data) {
  vmaFreeMemory(allocator, allocate(allocator, data.size()));
}
