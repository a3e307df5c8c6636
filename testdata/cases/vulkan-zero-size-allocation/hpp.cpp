// Vulkan-Hpp's other spellings.
#include <vector>
#include <vulkan/vulkan_raii.hpp>

using Floats = std::vector<float>;

static vk::ImageCreateInfo image(vk::Extent3D extent) { return {{}, vk::ImageType::e2D, vk::Format::eR32Sfloat, extent, 1, 1}; }

void images(vk::Device device, const vk::raii::Device& owner, const Floats& v) {
  const auto width = static_cast<uint32_t>(v.size());
  (void)device.createImage(image({width, 1, 1}));                           // expect: vulkan-zero-size-allocation
  (void)owner.createImage(image(vk::Extent3D(vk::Extent2D(1, width), 1)));  // expect: vulkan-zero-size-allocation
  (void)device.createImage(image(vk::Extent3D(vk::Extent2D(4, 4), 1)));
  (void)device.createImage(image({4, 4, 1}).setArrayLayers(width));      // expect: vulkan-zero-size-allocation
  (void)device.createImage(vk::ImageCreateInfo().setExtent({4, 4, 1}));  // expect: vulkan-zero-size-allocation
}

void memory(vk::Device device, const vk::raii::Device& owner, vk::Buffer buffer, const Floats& v) {
  (void)device.allocateMemory({v.size(), 0});                                     // expect: vulkan-zero-size-allocation
  const vk::raii::DeviceMemory held(owner, vk::MemoryAllocateInfo(v.size(), 0));  // expect: vulkan-zero-size-allocation
  (void)device.allocateMemory({device.getBufferMemoryRequirements(buffer).size, 0});
}

void mixed_with_c(vk::Device device, const Floats& v, VkBuffer* out, vk::Buffer* wrapped) {
  const vk::BufferCreateInfo info({}, v.size());
  vkCreateBuffer(device, &static_cast<const VkBufferCreateInfo&>(info), nullptr, out);       // expect: vulkan-zero-size-allocation
  vkCreateBuffer(device, reinterpret_cast<const VkBufferCreateInfo*>(&info), nullptr, out);  // expect: vulkan-zero-size-allocation
  (void)device.createBuffer(&info, nullptr, wrapped);                                        // expect: vulkan-zero-size-allocation
  const VkBufferCreateInfo plain{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, v.size()};
  (void)device.createBuffer(plain);  // expect: vulkan-zero-size-allocation
}

void chains(vk::Device device, const std::vector<float>& data) {
  vk::StructureChain<vk::MemoryAllocateInfo, vk::MemoryAllocateFlagsInfo> plain{{data.size(), 0}, {}};
  (void)device.allocateMemory(plain.get<vk::MemoryAllocateInfo>());  // expect: vulkan-zero-size-allocation
  vk::StructureChain<vk::MemoryAllocateInfo, vk::MemoryAllocateFlagsInfo, vk::ImportMemoryFdInfoKHR> imported{{data.size(), 0}, {}, {}};
  (void)device.allocateMemory(imported.get<vk::MemoryAllocateInfo>());
  plain.get<vk::MemoryAllocateInfo>().allocationSize = data.size() + 1;
  (void)device.allocateMemory(plain.get());
}
