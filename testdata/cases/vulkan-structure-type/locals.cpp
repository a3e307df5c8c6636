#include <vulkan/vulkan.h>

#include <array>
#include <cstring>
#include <vector>

extern VkDevice device;
extern VkPhysicalDevice physical;
extern VkFence fence;

void never_set() {
  VkFenceCreateInfo info;
  info.flags = 0;
  vkCreateFence(device, &info, nullptr, &fence);  // expect: vulkan-structure-type
}

void cleared(VkCommandBuffer commands) {
  VkMemoryBarrier barrier;
  std::memset(&barrier, 0, sizeof(barrier));
  vkCmdPipelineBarrier(commands, 1, 1, 0, 1, &barrier, 0, nullptr, 0, nullptr);  // expect: vulkan-structure-type
}

void of_another_structure(PFN_vkCreateFence create) {
  VkFenceCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO;
  create(device, &info, nullptr, &fence);  // expect: vulkan-structure-type
}

void set_after_braces(bool is_signalled) {
  VkFenceCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO;
  info.flags = is_signalled;
  vkCreateFence(device, &info, nullptr, &fence);
}

void assigned_whole() {
  VkFenceCreateInfo info;
  info = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  vkCreateFence(device, &info, nullptr, &fence);
}

void its_own_is_zero(VkInstance* instance) {
  const VkApplicationInfo application{};
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
  vkCreateInstance(&info, nullptr, instance);
}

void second_in_a_chain() {
  VkPhysicalDeviceVulkan12Features newer{};
  VkPhysicalDeviceVulkan11Features older{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &newer};
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  all.pNext = &older;
  vkGetPhysicalDeviceFeatures2(physical, &all);  // expect: vulkan-structure-type
}

void in_a_field(VkPipeline* pipeline) {
  VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
  info.stage.pName = "main";
  vkCreateComputePipelines(device, nullptr, 1, &info, nullptr, pipeline);  // expect: vulkan-structure-type
}

void field_is_given(const VkPipelineShaderStageCreateInfo& stage, VkPipeline* pipeline) {
  VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO};
  info.stage = stage;
  vkCreateComputePipelines(device, nullptr, 1, &info, nullptr, pipeline);
}

void outputs(uint32_t count) {
  std::vector<VkQueueFamilyProperties2> families;
  families.resize(count);
  vkGetPhysicalDeviceQueueFamilyProperties2(physical, &count, families.data());  // expect: vulkan-structure-type
}

void outputs_are_marked(uint32_t count) {
  std::vector<VkQueueFamilyProperties2> families(count);
  for (VkQueueFamilyProperties2& one : families)
    one.sType = VK_STRUCTURE_TYPE_QUEUE_FAMILY_PROPERTIES_2;
  vkGetPhysicalDeviceQueueFamilyProperties2(physical, &count, families.data());
}

void lists(VkQueue queue) {
  VkSubmitInfo plain[2] = {};
  vkQueueSubmit(queue, 2, plain, fence);  // expect: vulkan-structure-type
  std::array<VkSubmitInfo, 2> wrapped{};
  vkQueueSubmit(queue, 2, wrapped.data(), fence);  // expect: vulkan-structure-type
  VkSubmitInfo marked[2] = {};
  for (int at = 0; at < 2; ++at)
    marked[at].sType = VK_STRUCTURE_TYPE_SUBMIT_INFO;
  vkQueueSubmit(queue, 2, marked, fence);
  std::vector<VkSubmitInfo> none;
  vkQueueSubmit(queue, none.size(), none.data(), fence);
}

void stamp(void* structure);
VkFenceCreateInfo usual();
void set_out_of_sight(VkStructureType given) {
  VkFenceCreateInfo stamped{}, made = usual(), typed{given}, captured{};
  stamp(&stamped);
  [&] { captured.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO; }();
  vkCreateFence(device, &stamped, nullptr, &fence);
  vkCreateFence(device, &made, nullptr, &fence);
  vkCreateFence(device, &typed, nullptr, &fence);
  vkCreateFence(device, &captured, nullptr, &fence);
}
