// With this feature, a descriptor may be null. Nothing else may.
#include <vulkan/vulkan.h>

#include <vector>

void ask_for(VkPhysicalDeviceRobustness2FeaturesEXT& features) { features.nullDescriptor = VK_TRUE; }

void use(VkDevice device, VkCommandBuffer commands, VkBuffer real, const std::vector<float>& data) {
  const VkDescriptorBufferInfo info{data.empty() ? VK_NULL_HANDLE : real, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, {}, 0, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, nullptr, &info};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  vkCmdFillBuffer(commands, info.buffer, 0, VK_WHOLE_SIZE, 0);  // expect: vulkan-null-resource
}
