#include <vulkan/vulkan.h>

#include <algorithm>
#include <vector>

using Floats = std::vector<float>;

void second_region(VkCommandBuffer commands, VkBuffer a, VkBuffer b, const Floats& data) {
  const VkBufferCopy regions[] = {{0, 0, 16}, {16, 16, data.size()}};
  vkCmdCopyBuffer(commands, a, b, 2, regions);  // expect: vulkan-zero-size-range
  vkCmdCopyBuffer(commands, a, b, 1, regions);
}

void no_regions(VkCommandBuffer commands, VkBuffer a, VkBuffer b, const std::vector<VkBufferCopy>& regions) {
  vkCmdCopyBuffer(commands, a, b, regions.size(), regions.data());  // expect: vulkan-zero-size-range
  if (!regions.empty())
    vkCmdCopyBuffer(commands, a, b, regions.size(), regions.data());
}

void regions_in_a_vector(VkCommandBuffer commands, VkBuffer a, VkBuffer b, const Floats& data) {
  std::vector<VkBufferCopy> regions;
  regions.push_back({0, 0, data.size() * 4});
  vkCmdCopyBuffer(commands, a, b, regions.size(), regions.data());  // expect: vulkan-zero-size-range
}

void mip_level(VkCommandBuffer commands, VkBuffer from, VkImage to, const Floats& row) {
  if (row.empty())
    return;
  VkBufferImageCopy region{};
  region.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 3, 0, 1};
  region.imageExtent = {uint32_t(row.size()) >> 3, 1, 1};
  vkCmdCopyBufferToImage(commands, from, to, VK_IMAGE_LAYOUT_GENERAL, 1, &region);  // expect: vulkan-zero-size-range
  region.imageExtent.width = std::max(region.imageExtent.width, 1u);
  vkCmdCopyBufferToImage(commands, from, to, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
}

static void bind(VkDevice device, VkDescriptorType type, VkBuffer buffer, VkDeviceSize range) {
  const VkDescriptorBufferInfo info{buffer, 0, range};
  VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET};
  write.descriptorCount = 1;
  write.descriptorType = type;
  write.pBufferInfo = &info;
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);  // expect: vulkan-zero-size-range
}
void bind_data(VkDevice device, VkBuffer buffer, const Floats& data) {
  bind(device, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffer, data.size());
}

void image_ignores_the_buffer(VkDevice device, const VkDescriptorImageInfo& image) {
  const VkDescriptorBufferInfo unused{};
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, {}, 0, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, &image, &unused};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  vkUpdateDescriptorSets(device, 0, nullptr, 0, nullptr);
}

void barriers(VkCommandBuffer commands, VkBuffer buffer, const Floats& data) {
  VkBufferMemoryBarrier barrier{VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER};
  barrier.buffer = buffer;
  vkCmdPipelineBarrier(commands, 0, 0, 0, 0, nullptr, 1, &barrier, 0, nullptr);  // expect: vulkan-zero-size-range
  vkCmdPipelineBarrier(commands, 0, 0, 0, 0, nullptr, 0, &barrier, 0, nullptr);
  barrier.size = VK_WHOLE_SIZE;
  vkCmdPipelineBarrier(commands, 0, 0, 0, 0, nullptr, 1, &barrier, 0, nullptr);
}

void push(VkCommandBuffer commands, VkPipelineLayout layout, const Floats& data) {
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, data.size() * 4, data.data());  // expect: vulkan-zero-size-range
}

void constants_if_any(VkDevice device, const Floats& data, VkPipelineLayout* out) {
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0, uint32_t(data.size() * 4)};
  VkPipelineLayoutCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
  info.pPushConstantRanges = &range;
  info.pushConstantRangeCount = data.empty() ? 0 : 1;
  vkCreatePipelineLayout(device, &info, nullptr, out);
  info.pushConstantRangeCount = 1;
  vkCreatePipelineLayout(device, &info, nullptr, out);  // expect: vulkan-zero-size-range
}

void pools(VkDevice device, const std::vector<VkBuffer>& bound, VkDescriptorPool* pool, VkQueryPool* queries) {
  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, uint32_t(bound.size())};
  const VkDescriptorPoolCreateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size};
  vkCreateDescriptorPool(device, &info, nullptr, pool);  // expect: vulkan-zero-size-range
  const VkQueryPoolCreateInfo timing{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP,
                                     uint32_t(bound.size() * 2)};
  vkCreateQueryPool(device, &timing, nullptr, queries);  // expect: vulkan-zero-size-range
}

void through_a_pointer(PFN_vkCmdFillBuffer fill, VkCommandBuffer commands, VkBuffer buffer, const Floats& data) {
  fill(commands, buffer, 0, data.size(), 0);  // expect: vulkan-zero-size-range
  fill(commands, buffer, 0, VK_WHOLE_SIZE, 0);
}

void legal_zeros(VkDevice device, VkCommandBuffer commands, VkDeviceMemory memory, const Floats& data, size_t unknown,
                 void** out) {
  vkCmdDispatch(commands, data.size() % 1024, 1, 1);
  const VkMappedMemoryRange range{VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, nullptr, memory, 0, data.size()};
  vkFlushMappedMemoryRanges(device, 1, &range);
  vkMapMemory(device, memory, 0, unknown, 0, out);
}
