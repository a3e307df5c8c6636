// The layer's table of commands, through witnesses.
#include <vulkan/vulkan.h>

#include <cstdlib>
#include <vector>

using Floats = std::vector<float>;

void copy(VkCommandBuffer commands, VkBuffer a, VkBuffer b, const Floats& data) {
  const VkBufferCopy regions[] = {{0, 0, 16}, {16, 16, data.size()}};
  vkCmdCopyBuffer(commands, a, b, 2, regions);  // expect: vulkan-zero-size-range, confirmed, copy size
}

void to_image(VkCommandBuffer commands, VkBuffer from, VkImage to, const Floats& row) {
  const VkBufferImageCopy region{0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {uint32_t(row.size()), 1, 1}};
  vkCmdCopyBufferToImage(commands, from, to, VK_IMAGE_LAYOUT_GENERAL, 1, &region);  // expect: vulkan-zero-size-range, confirmed
}

void map(VkDevice device, VkDeviceMemory memory, const Floats& data, void** out) {
  vkMapMemory(device, memory, 0, data.size(), 0, out);  // expect: vulkan-zero-size-range, confirmed
}

void push(VkCommandBuffer commands, VkPipelineLayout layout, const Floats& data) {
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, data.size() * 4, data.data());  // expect: vulkan-zero-size-range, confirmed
}

void describe(VkDevice device, VkDescriptorSet set, VkBuffer buffer, const Floats& data) {
  const VkDescriptorBufferInfo info{buffer, 0, data.size()};
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, 0, 1,
                                   VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, nullptr, &info};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);  // expect: vulkan-zero-size-range, confirmed
}

void wait(VkCommandBuffer commands, VkBuffer real, const Floats& data) {
  const VkBufferMemoryBarrier barrier{
      VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER, nullptr, 0, 0, 0, 0, data.empty() ? nullptr : real, 0, VK_WHOLE_SIZE};
  vkCmdPipelineBarrier(commands, 1, 1, 0, 0, nullptr, 1, &barrier, 0, nullptr);  // expect: vulkan-null-resource, confirmed, must not be null
}

void guarded(VkCommandBuffer commands, VkBuffer real, const Floats& data) {
  const VkBuffer buffer = data.empty() && !std::getenv("PATH") ? nullptr : real;
  vkCmdFillBuffer(commands, buffer, 0, VK_WHOLE_SIZE, 0);  // expect: vulkan-null-resource, not-reproduced
}

VkDeviceQueueCreateInfo dangling() {
  const float priority = 1;
  return {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};  // expect: vulkan-dangling-create-info, confirmed, the result of dangling points to stack memory
}
