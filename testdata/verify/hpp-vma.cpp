// Neither of these libraries calls the layer from the user's own frame, and VMA not at all.
#include <vma/vk_mem_alloc.h>
#include <vulkan/vulkan_raii.hpp>

#include <vector>

using Floats = std::vector<float>;
constexpr auto usage = vk::BufferUsageFlagBits::eStorageBuffer;

vk::Buffer plain(vk::Device device, const Floats& data) {
  return device.createBuffer({{}, data.size(), usage});  // expect: vulkan-zero-size-allocation, confirmed
}

vk::Buffer owned(const vk::UniqueDevice& device, const Floats& data) {
  return device->createBuffer({{}, data.size(), usage});  // expect: vulkan-zero-size-allocation, confirmed
}

struct Holder {
  Holder(const vk::raii::Device& device, const Floats& data)
      : buffer(device, vk::BufferCreateInfo({}, data.size(), usage)) {}  // expect: vulkan-zero-size-allocation, confirmed
  vk::raii::Buffer buffer;
};

struct Context {
  vk::Device device;
  VmaAllocator allocator;
};

void through_vma(const Context& context, const Floats& data, VkBuffer* out, VmaAllocation* memory) {
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, data.size(),
                                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  const VmaAllocationCreateInfo where{};
  vmaCreateBuffer(context.allocator, &info, &where, out, memory, nullptr);  // expect: vulkan-zero-size-allocation, confirmed
}
