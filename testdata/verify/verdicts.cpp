// Only the fault itself, at the flagged line and for the faulty input, confirms a finding.
#include "create.h"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

using Floats = std::vector<float>;

static bool always() { return std::getenv("PATH") != nullptr; }

void guarded_at_run_time(VkDevice device, const Floats& data) {
  CREATE(device, data.size() + (always() ? 4 : 0));  // expect: vulkan-zero-size-allocation, not-reproduced, size = 4, which is valid
}

void skipped_at_run_time(VkDevice device, const Floats& data) {
  if (!always())
    CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, not-run, without reaching this line
}

void crashes(VkDevice device, const Floats& data) {
  if (always()) {
    std::fputs("no calibration\n", stderr);
    std::abort();
  }
  CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, not-run, crashed (Aborted) at verdicts.cpp:26 after printing "no calibration"
}

void throws(VkDevice device, const Floats& data) {
  if (always())
    throw std::runtime_error("no licence");
  CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, not-run, threw "no licence"
}

void exits(VkDevice device, const Floats& data) {
  if (always())
    std::exit(1);
  CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, not-run, exited with status 1
}

void crashes_afterwards(VkDevice device, const Floats& data) {
  CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
  if (data.empty())
    std::abort();
}

void masked(VkDevice device, const Floats& data, VkBuffer* out) {
  const VkBufferCreateInfo first{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, data.size()};
  if (vkCreateBuffer(device, &first, nullptr, out) != VK_SUCCESS)  // expect: vulkan-zero-size-allocation, confirmed
    return;
  CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
}

static void create_checked(VkDevice device, size_t bytes) {
  CREATE(device, bytes);  // expect: vulkan-zero-size-allocation, confirmed
}
// The first origin cannot be called, and the second does not get there.
auto first_origin = [](VkDevice device, const Floats& data) { create_checked(device, data.size()); };
void second_origin(VkDevice device, const Floats& data) {
  create_checked(device, data.size() + (always() ? 1 : 0));
}
static void relay(VkDevice device, size_t bytes) { create_checked(device, bytes); }
void third_origin(VkDevice device, const Floats& data) { relay(device, data.size()); }

// The helper's violation has this line on its stack too, but it is not this line's.
static VkDevice faulty_argument(VkDevice device) {
  CREATE(device, std::stoi("0"));
  return device;
}
void fault_in_an_argument(VkDevice device, const Floats& data, VkBuffer* out) {
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, data.size() + (always() ? 1 : 0)};
  vkCreateBuffer(faulty_argument(device), &info, nullptr, out);  // expect: vulkan-zero-size-allocation, not-reproduced
}

void zero_for_any_input(VkDevice device, const Floats& data) {
  CREATE(device, data.size() * std::stoi("0"));  // expect: vulkan-zero-size-allocation, not-run, harmless input too
}

#define SUCCEED(call) \
  if ((call) != VK_SUCCESS) throw std::runtime_error(#call)
void over_several_lines(VkDevice device, const Floats& data, VkBuffer* out) {
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, data.size()};
  SUCCEED(
      vkCreateBuffer(  // expect: vulkan-zero-size-allocation, confirmed
          device, &info, nullptr, out));
}

// The call beside it on its line does fail.
void shared_line(VkDevice device, const Floats& data, VkBuffer* out) {
  const VkBufferCreateInfo a{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, data.size() + (always() ? 1 : 0)};
  const VkBufferCreateInfo b{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, std::stoul("0")};
  vkCreateBuffer(device, &a, nullptr, out), vkCreateBuffer(device, &b, nullptr, out);  // expect: vulkan-zero-size-allocation, not-reproduced
}

void from_a_library(VkDevice device, const Floats& data) {
  void not_in_the_project();
  not_in_the_project();
  CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
}

// A stand-in for this would let through what it is there to stop.
void behind_a_missing_guard(VkDevice device, const Floats& data) {
  void check_licence();
  check_licence();
  CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, not-run, needed 'check_licence()'
}
