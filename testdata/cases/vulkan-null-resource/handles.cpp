#include <vulkan/vulkan.hpp>

#include <vector>

using Floats = std::vector<float>;

static VkBuffer create(VkDevice device, size_t bytes) {
  if (bytes == 0)
    return VK_NULL_HANDLE;
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, bytes};
  VkBuffer made;
  vkCreateBuffer(device, &info, nullptr, &made);
  return made;
}

void bound(VkDevice device, VkDeviceMemory memory, const Floats& data) {
  vkBindBufferMemory(device, create(device, data.size()), memory, 0);  // expect: vulkan-null-resource
}

static void describe(VkDevice device, VkBuffer buffer) {
  const VkDescriptorBufferInfo info{buffer, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, {}, 0, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, nullptr, &info};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);  // expect: vulkan-null-resource
}
void in_a_descriptor(VkDevice device, const Floats& data) { describe(device, create(device, data.size())); }

class Staging {
 public:
  Staging(VkDevice device, const Floats& data) : handle_(create(device, data.size())) {}
  void wait(VkCommandBuffer commands) const {
    const VkBufferMemoryBarrier barrier{
        VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER, nullptr, 0, 0, 0, 0, handle_, 0, VK_WHOLE_SIZE};
    vkCmdPipelineBarrier(commands, 0, 0, 0, 0, nullptr, 1, &barrier, 0, nullptr);  // expect: vulkan-null-resource
  }
  void clear(VkCommandBuffer commands) const {
    if (handle_ != VK_NULL_HANDLE)
      vkCmdFillBuffer(commands, handle_, 0, VK_WHOLE_SIZE, 0);
  }

 private:
  VkBuffer handle_;
};

void wrapped(vk::Device device, vk::CommandBuffer commands, const Floats& data) {
  vk::Buffer buffer;
  if (!data.empty())
    buffer = device.createBuffer({{}, data.size()});
  commands.fillBuffer(buffer, 0, VK_WHOLE_SIZE, 0);  // expect: vulkan-null-resource
  if (buffer)
    commands.fillBuffer(buffer, 0, VK_WHOLE_SIZE, 0);
}

void same_test_twice(VkDevice device, VkCommandBuffer commands, const Floats& data) {
  const VkBuffer buffer = create(device, data.size());
  if (!data.empty())
    vkCmdFillBuffer(commands, buffer, 0, VK_WHOLE_SIZE, 0);
  vkDestroyBuffer(device, buffer, nullptr);
}

void placeholder(VkDevice device, VkCommandBuffer commands, VkBuffer dummy, const Floats& data) {
  const VkBuffer buffer = create(device, data.size());
  vkCmdFillBuffer(commands, buffer ? buffer : dummy, 0, VK_WHOLE_SIZE, 0);
}

void null_for_another_reason(VkDevice device, VkCommandBuffer commands, bool wanted, const Floats& data) {
  vkCmdFillBuffer(commands, wanted ? create(device, data.size() + 4) : VK_NULL_HANDLE, 0, VK_WHOLE_SIZE, 0);
}

void addressed_and_dispatched(VkDevice device, VkCommandBuffer commands, const Floats& v) {
  const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, create(device, v.size())};
  vkGetBufferDeviceAddress(device, &info);          // expect: vulkan-null-resource
  vkCmdDispatchIndirect(commands, info.buffer, 0);  // expect: vulkan-null-resource
}
