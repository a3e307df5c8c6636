// Commands that only the table from Vulkan's registry knows.
#include <vulkan/vulkan.h>

#include <vector>

void second_form(VkCommandBuffer commands, VkBuffer from, VkBuffer to, const std::vector<char>& bytes) {
  const VkBufferCopy2 region{VK_STRUCTURE_TYPE_BUFFER_COPY_2, nullptr, 0, 0, bytes.size()};
  const VkCopyBufferInfo2 info{VK_STRUCTURE_TYPE_COPY_BUFFER_INFO_2, nullptr, from, to, 1, &region};
  vkCmdCopyBuffer2KHR(commands, &info);  // expect: vulkan-zero-size-range
}

void count_of_a_list(VkDevice device, const std::vector<VkFence>& fences) {
  vkWaitForFences(device, fences.size(), fences.data(), VK_TRUE, 0);  // expect: vulkan-zero-size-range
}

void counts_that_may_be_zero(VkQueue queue, VkCommandBuffer commands, const std::vector<VkSubmitInfo>& work,
                             const std::vector<VkMemoryBarrier>& barriers) {
  vkQueueSubmit(queue, work.size(), work.data(), VK_NULL_HANDLE);
  vkCmdPipelineBarrier(commands, 1, 1, 0, barriers.size(), barriers.data(), 0, nullptr, 0, nullptr);
}
