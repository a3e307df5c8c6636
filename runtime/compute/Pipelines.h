// The Vulkan objects that run the kernels, one at a time.
#pragma once

#include <backend-tidy/Shim.h>

#include <array>

namespace backend_tidy::shim {

enum class Kernel : uint8_t { Fill, Copy, Update };

class Pipelines {
public:
  /// The job, the target and the source.
  using Bindings = std::array<VkBuffer, 3>;

  explicit Pipelines(const Device &On);
  Pipelines(const Pipelines &) = delete;
  Pipelines &operator=(const Pipelines &) = delete;
  ~Pipelines();

  /// Returns when the host can read what the kernel wrote.
  void run(Kernel Which, const Bindings &Buffers, uint32_t Workgroups);

private:
  void createLayouts();
  void createCommands(uint32_t QueueFamily);
  VkPipeline pipeline(Kernel Which);

  VkDevice Owner;
  VkQueue Queue;
  VkDescriptorSetLayout SetLayout = VK_NULL_HANDLE;
  VkPipelineLayout Layout = VK_NULL_HANDLE;
  VkDescriptorPool Descriptors = VK_NULL_HANDLE;
  VkDescriptorSet Set = VK_NULL_HANDLE;
  VkCommandPool Pool = VK_NULL_HANDLE;
  VkCommandBuffer Commands = VK_NULL_HANDLE;
  std::array<VkPipeline, 3> Compiled = {};
};

} // namespace backend_tidy::shim
