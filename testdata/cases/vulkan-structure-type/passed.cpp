// Structures that are made in one function, or kept in a field, and used in another place.
#include <vulkan/vulkan.h>

#include <vector>

static VkFenceCreateInfo describe_fence() { return {}; }
void from_a_callee(VkDevice device, VkFence* out) {
  const VkFenceCreateInfo info = describe_fence();
  vkCreateFence(device, &info, nullptr, out);  // expect: vulkan-structure-type
}

static void begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo& info) {
  vkBeginCommandBuffer(commands, &info);  // expect: vulkan-structure-type
}
void from_a_caller(VkCommandBuffer commands) { begin(commands, {VK_STRUCTURE_TYPE_SUBMIT_INFO}); }

struct Gpu {
  std::vector<VkQueueFamilyProperties2> families;

  void in_a_field(VkPhysicalDevice physical) {
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties2(physical, &count, nullptr);
    families.clear();
    families.resize(count);
    vkGetPhysicalDeviceQueueFamilyProperties2(physical, &count, families.data());  // expect: vulkan-structure-type
  }

  void set_in_a_loop(VkPhysicalDevice physical, uint32_t count) {
    families.clear();
    families.resize(count);
    for (auto& family : families) family.sType = VK_STRUCTURE_TYPE_QUEUE_FAMILY_PROPERTIES_2;
    vkGetPhysicalDeviceQueueFamilyProperties2(physical, &count, families.data());
  }
};

static VkEventCreateInfo describe_event() { return {VK_STRUCTURE_TYPE_EVENT_CREATE_INFO}; }
void set_by_a_callee(VkDevice device, VkEvent* out) {
  const VkEventCreateInfo info = describe_event();
  vkCreateEvent(device, &info, nullptr, out);
}

void from_outside(VkDevice device, const VkEventCreateInfo* info, VkEvent* out) { vkCreateEvent(device, info, nullptr, out); }
