#include <vulkan/vulkan.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

using Floats = std::vector<float>;

struct Pipeline {
  uint32_t local_size;
};

void by_an_unknown_divisor(VkCommandBuffer commands, const Pipeline& pipeline, const Floats& v) {
  const uint32_t groups = (v.size() + pipeline.local_size - 1) / pipeline.local_size;
  vkCmdDispatch(commands, groups, 1, 1);  // expect: vulkan-dispatch-limit
}

void with_a_base(VkCommandBuffer commands, const std::vector<Floats>& layers) {
  vkCmdDispatchBase(commands, 0, 0, 0, 1, 1, layers.size());  // expect: vulkan-dispatch-limit
}

void through_a_pointer(PFN_vkCmdDispatch dispatch, VkCommandBuffer commands, const Floats& v) {
  dispatch(commands, 1, v.size(), 1);  // expect: vulkan-dispatch-limit
}

void only_aborts(VkCommandBuffer commands, const VkPhysicalDeviceLimits& limits, const Floats& v) {
  if (v.size() > limits.maxComputeWorkGroupCount[0]) std::abort();
  vkCmdDispatch(commands, v.size(), 1, 1);  // expect: vulkan-dispatch-limit
}

void clamps_one_axis(VkCommandBuffer commands, const Floats& rows, const Floats& columns) {
  vkCmdDispatch(commands, std::min<size_t>(columns.size(), 65535), rows.size(), 1);  // expect: vulkan-dispatch-limit
}

static void dispatch_rows(VkCommandBuffer commands, uint32_t rows) { vkCmdDispatch(commands, 1, rows, 1); }
bool caller_returns(VkCommandBuffer commands, const VkPhysicalDeviceLimits& limits, const Floats& v) {
  if (v.size() > limits.maxComputeWorkGroupCount[1]) return false;
  dispatch_rows(commands, v.size());
  return true;
}

void folds_into_three_axes(VkCommandBuffer commands, const Floats& v) {
  const uint32_t count = v.size();
  vkCmdDispatch(commands, 512, 512, (count + 262143) / 262144);
}

void by_the_windows_size(VkCommandBuffer commands, VkExtent2D window) {
  vkCmdDispatch(commands, window.width / 8, window.height / 8, 1);
}

void of_no_groups(VkCommandBuffer commands) { vkCmdDispatch(commands, 0, 0, 0); }

static void make_image(VkDevice device, const VkImageCreateInfo& info, VkImage* out) { vkCreateImage(device, &info, nullptr, out); }
void over_an_image(VkDevice device, VkCommandBuffer commands, const VkImageCreateInfo& info, const Floats& row, VkImage* out) {
  make_image(device, info, out);
  vkCmdDispatch(commands, row.size(), 1, 1);
}
