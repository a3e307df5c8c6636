#include <vulkan/vulkan.hpp>

#include <deque>
#include <memory>
#include <vector>

std::vector<uint32_t> load_code();
void submit(const VkDeviceCreateInfo& info);

// The structures here leave their sizes unset.
// NOLINTBEGIN(vulkan-zero-size-range)

void for_the_caller(uint32_t families, std::vector<VkDeviceQueueCreateInfo>& queues) {
  for (uint32_t family = 0; family < families; ++family) {
    const std::vector<float> priorities(1, 1.0f);
    queues.push_back({VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1,
                      priorities.data()});  // expect: vulkan-dangling-create-info
  }
}

void chained_for_the_caller(VkDeviceCreateInfo& info) {
  VkPhysicalDeviceFeatures features{};
  info.pEnabledFeatures = &features;  // expect: vulkan-dangling-create-info
}

void kept_by_the_caller(VkDeviceCreateInfo& info, const VkPhysicalDeviceFeatures& features) {
  info.pEnabledFeatures = &features;
}

void used_before_it_ends(VkDeviceCreateInfo& info) {
  VkPhysicalDeviceFeatures features{};
  info.pEnabledFeatures = &features;
  submit(info);
}

void in_a_container(VkPhysicalDevice gpu, uint32_t families, VkDevice* out) {
  std::vector<VkDeviceQueueCreateInfo> queues;
  for (uint32_t family = 0; family < families; ++family) {
    const std::vector<float> priorities(1, 1.0f);
    queues.push_back({VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, priorities.data()});  // expect: vulkan-dangling-create-info
  }
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, families, queues.data()};
  vkCreateDevice(gpu, &info, nullptr, out);
}

void in_an_array(VkDevice device, const VkBuffer* buffers) {
  VkWriteDescriptorSet writes[2] = {{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET}, {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET}};
  for (int i = 0; i < 2; ++i) {
    const VkDescriptorBufferInfo info{buffers[i], 0, VK_WHOLE_SIZE};
    writes[i].pBufferInfo = &info;  // expect: vulkan-dangling-create-info
  }
  vkUpdateDescriptorSets(device, 2, writes, 0, nullptr);
}

void from_a_temporary(VkDevice device, VkShaderModule* out) {
  VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
  info.pCode = load_code().data();  // expect: vulkan-dangling-create-info
  vkCreateShaderModule(device, &info, nullptr, out);
}

VkDeviceQueueCreateInfo returned(uint32_t family) {
  const float priority = 1;
  return {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, 1, &priority};  // expect: vulkan-dangling-create-info
}

void further_down_the_chain(bool half) {
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  const VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features};
  if (half) {
    VkPhysicalDevice16BitStorageFeatures storage{};
    features.pNext = &storage;  // expect: vulkan-dangling-create-info
  }
  submit(info);
}

vk::Device with_setters(vk::PhysicalDevice gpu, bool extra) {
  vk::DeviceCreateInfo info;
  if (extra) {
    const std::vector<const char*> names{"VK_KHR_shader_float16_int8"};
    info.setFlags({}).setPEnabledExtensionNames(names);  // expect: vulkan-dangling-create-info
  }
  return gpu.createDevice(info);
}

void used_in_its_own_round(VkDevice device, const VkBuffer* buffers) {
  VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET};
  for (int i = 0; i < 2; ++i) {
    const VkDescriptorBufferInfo info{buffers[i], 0, VK_WHOLE_SIZE};
    write.pBufferInfo = &info;
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }
}

void element_set_anew(VkDevice device, const VkBuffer* buffers) {
  VkWriteDescriptorSet writes[1] = {{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET}};
  for (int i = 0; i < 2; ++i) {
    const VkDescriptorBufferInfo info{buffers[i], 0, VK_WHOLE_SIZE};
    writes[0].pBufferInfo = &info;
    vkUpdateDescriptorSets(device, 1, writes, 0, nullptr);
  }
}

void unchained_again(bool half) {
  VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO};
  if (half) {
    VkPhysicalDevice16BitStorageFeatures storage{};
    info.pNext = &storage;
    submit(info);
    info.pNext = nullptr;
  }
  submit(info);
}

void kept_elsewhere(VkDevice device, const VkBuffer* buffers, std::deque<VkDescriptorBufferInfo>& kept) {
  std::vector<VkWriteDescriptorSet> writes;
  std::vector<std::vector<VkDescriptorBufferInfo>> moved;
  for (int i = 0; i < 2; ++i) {
    static const VkDescriptorImageInfo image{};
    std::vector<VkDescriptorBufferInfo> infos(1);
    const VkDescriptorBufferInfo& held = kept.emplace_back();
    VkWriteDescriptorSet write;
    write.pImageInfo = &image;
    write.pBufferInfo = i == 0 ? &held : infos.data();
    writes.push_back(write);
    moved.push_back(std::move(infos));
  }
  vkUpdateDescriptorSets(device, 2, writes.data(), 0, nullptr);
}

void cleared_each_round(VkDevice device, const VkBuffer* buffers) {
  std::vector<VkWriteDescriptorSet> writes;
  for (int i = 0; i < 2; ++i) {
    const VkDescriptorBufferInfo info{buffers[i], 0, VK_WHOLE_SIZE};
    writes.clear();
    writes.emplace_back().pBufferInfo = &info;
    writes[0].sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    vkUpdateDescriptorSets(device, 1, writes.data(), 0, nullptr);
  }
}

void leaves_first(bool quick) {
  VkDeviceCreateInfo info{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO};
  if (quick) {
    VkPhysicalDeviceFeatures features{};
    info.pEnabledFeatures = &features;
    return submit(info);
  }
  submit(info);
}

// A count or a handle that is read from a local is a copy.
VkBufferCreateInfo values_only() {
  const std::vector<VkExtent2D> extents{{4, 4}};
  return {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, extents.data()->width};
}

void through_a_loops_reference(VkDevice device, VkBuffer buffer, std::vector<VkDescriptorBufferInfo> kept) {
  std::vector<VkWriteDescriptorSet> writes(2, {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET}), others(2, {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET});
  for (VkWriteDescriptorSet& write : writes) {
    const VkDescriptorBufferInfo info{buffer, 0, 4};
    write.pBufferInfo = &info;  // expect: vulkan-dangling-create-info
  }
  for (const VkDescriptorBufferInfo& info : kept) others[0].pBufferInfo = &info;
  vkUpdateDescriptorSets(device, 2, writes.data(), 0, nullptr);
  vkUpdateDescriptorSets(device, 2, others.data(), 0, nullptr);
}

void patched_afterwards(VkDevice device, const std::vector<VkBuffer>& buffers) {
  std::vector<VkWriteDescriptorSet> writes;
  std::vector<VkDescriptorBufferInfo> infos;
  for (VkBuffer buffer : buffers) {
    const VkDescriptorBufferInfo info{buffer, 0, 4};
    VkWriteDescriptorSet write{};
    write.pBufferInfo = &info;
    writes.push_back(write);
    infos.push_back(info);
  }
  for (size_t i = 0; i < writes.size(); ++i) writes[i].pBufferInfo = &infos[i];
  vkUpdateDescriptorSets(device, writes.size(), writes.data(), 0, nullptr);
}

void owned_by_a_pointer(bool wanted) {
  VkDeviceCreateInfo info{}, other{};
  if (wanted) {
    auto features = std::make_unique<VkPhysicalDeviceFeatures2>();
    auto released = std::make_unique<VkPhysicalDeviceFeatures2>();
    info.pNext = features.get();  // expect: vulkan-dangling-create-info
    other.pNext = released.get();
    released.release();
  }
  submit(info);
  submit(other);
}
// NOLINTEND(vulkan-zero-size-range)
