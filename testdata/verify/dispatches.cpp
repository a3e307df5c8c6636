#include <vulkan/vulkan.h>

#include <cstdlib>
#include <vector>

void seen_by_the_layer(VkCommandBuffer commands, const std::vector<char>& planes) {
  vkCmdDispatch(commands, 1, 1, planes.size());  // expect: vulkan-dispatch-limit, confirmed, 65536
}

struct Limits {
  uint32_t max_workgroup_count = 65535;
};

void ended_by_its_own_check(VkCommandBuffer commands, const std::vector<char>& rows) {
  const Limits limits;
  if (rows.size() > limits.max_workgroup_count) std::abort();
  vkCmdDispatch(commands, 1, rows.size(), 1);  // expect: vulkan-dispatch-limit, confirmed
}
