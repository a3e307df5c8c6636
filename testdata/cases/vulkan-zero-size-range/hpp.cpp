#include <vulkan/vulkan_raii.hpp>

#include <vector>

using Floats = std::vector<float>;

void copy(vk::CommandBuffer commands, vk::Buffer a, vk::Buffer b, const Floats& data) {
  commands.copyBuffer(a, b, vk::BufferCopy(0, 0, data.size()));                             // expect: vulkan-zero-size-range
  commands.copyBuffer(a, b, {vk::BufferCopy(0, 0, 4), vk::BufferCopy(4, 4, data.size())});  // expect: vulkan-zero-size-range
  const auto region = vk::BufferCopy().setSize(data.size());
  commands.copyBuffer(a, b, 1, &region);  // expect: vulkan-zero-size-range
  commands.copyBuffer(a, b, vk::BufferCopy(0, 0, data.size() + 4));
}

void* map(const vk::raii::DeviceMemory& memory, const Floats& data) {
  return memory.mapMemory(0, data.size());  // expect: vulkan-zero-size-range
}

vk::raii::QueryPool queries(const vk::raii::Device& device, const Floats& data) {
  return vk::raii::QueryPool(device, vk::QueryPoolCreateInfo({}, vk::QueryType::eTimestamp, data.size()));  // expect: vulkan-zero-size-range
}

// Such a setter also sets the count.
void bind(vk::Device device, const vk::DescriptorBufferInfo& info) {
  device.updateDescriptorSets(vk::WriteDescriptorSet().setBufferInfo(info), nullptr);
  device.updateDescriptorSets(vk::WriteDescriptorSet({}, 0, 0, vk::DescriptorType::eStorageBuffer, {}, info), {});
}

void no_barriers(vk::CommandBuffer commands) {
  commands.pipelineBarrier({}, {}, {}, vk::MemoryBarrier(), nullptr, {});
}

void proxies(vk::Device device, vk::CommandBuffer commands, vk::Buffer buffer, const Floats& data) {
  commands.pushConstants<float>({}, vk::ShaderStageFlagBits::eCompute, 0, data);  // expect: vulkan-zero-size-range
  commands.pushConstants<float>({}, vk::ShaderStageFlagBits::eCompute, 0, 1.0f);
  const vk::DescriptorBufferInfo sized(buffer, 0, data.size()), whole(buffer, 0, VK_WHOLE_SIZE);
  constexpr auto kind = vk::DescriptorType::eStorageBuffer;
  device.updateDescriptorSets(vk::WriteDescriptorSet({}, 0, 0, kind, {}, sized), {});  // expect: vulkan-zero-size-range
  device.updateDescriptorSets(vk::WriteDescriptorSet({}, 0, 0, kind, {}, whole), {});
}

void proxy_setter(vk::Device device, const std::vector<vk::DescriptorBufferInfo>& buffers) {
  device.updateDescriptorSets(vk::WriteDescriptorSet().setBufferInfo(buffers), {});  // expect: vulkan-zero-size-range
}
