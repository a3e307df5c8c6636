#include <vulkan/vulkan.hpp>

#include <algorithm>
#include <array>
#include <vector>

static void submit(vk::CommandBuffer commands, std::array<uint32_t, 3> work) {
  commands.dispatch((work[0] + 63) / 64, work[1], work[2]);  // expect: vulkan-dispatch-limit
}
void one_group_a_row(vk::CommandBuffer commands, const std::vector<int>& rows) {
  submit(commands, {64, static_cast<uint32_t>(rows.size()), 1});
}

void strides_over_the_rest(vk::CommandBuffer commands, const std::vector<int>& rows) {
  commands.dispatch(std::min<size_t>(rows.size(), 1024), 1, 1);
}
