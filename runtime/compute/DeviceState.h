// What a Device holds.
#pragma once

#include <backend-tidy/Shim.h>

#include <mutex>

namespace backend_tidy::shim {

class Pipelines;

struct Device::State {
  State() = default;
  State(const State &) = delete;
  State &operator=(const State &) = delete;
  ~State();

  VkInstance Instance = VK_NULL_HANDLE;
  VkPhysicalDevice Physical = VK_NULL_HANDLE;
  VkDevice Handle = VK_NULL_HANDLE;
  VkQueue Queue = VK_NULL_HANDLE;
  uint32_t QueueFamily = 0;

  /// Held while a kernel runs.
  std::mutex Lock;
  /// Made for the first kernel.
  std::shared_ptr<Pipelines> Kernels;
};

/// Throws std::runtime_error for a failure.
[[gnu::visibility("default")]] void succeed(VkResult Result,
                                            const char *Function);

/// Ends and submits \p Commands. Returns when the host can read what they
/// wrote.
void finishCompute(VkCommandBuffer Commands, VkQueue Queue);

} // namespace backend_tidy::shim
