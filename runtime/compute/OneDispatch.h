// The Vulkan objects for one dispatch of any compute shader.
#pragma once

#include "checks/spirv/Interface.h"

#include <backend-tidy/Shim.h>

#include <functional>

namespace backend_tidy::shim {

class OneDispatch {
public:
  explicit OneDispatch(Device &On);
  OneDispatch(const OneDispatch &) = delete;
  OneDispatch &operator=(const OneDispatch &) = delete;
  ~OneDispatch();

  void bindBuffer(const spirv::Resource &At, uint32_t Count, const Buffer &To);
  void bindBlankImage(const spirv::Resource &At, uint32_t Count,
                      const spirv::Module &Of);
  /// The buffers of \p What are not looked at.
  void run(const Dispatch &What, std::span<const uint32_t> Code,
           const std::string &Entry);

private:
  struct Descriptor {
    uint32_t Set;
    VkDescriptorSetLayoutBinding Slot;
    VkDescriptorBufferInfo Buffer = {};
    VkDescriptorImageInfo Image = {};
  };

  /// Makes an object that lives as long as this one.
  template <class Handle, class Info>
  Handle make(VkResult (*Create)(VkDevice, const Info *,
                                 const VkAllocationCallbacks *, Handle *),
              void (*Destroy)(VkDevice, Handle, const VkAllocationCallbacks *),
              const Info &Given);
  VkPipelineLayout bindSets(uint32_t PushedBytes);

  Device &On;
  VkCommandBuffer Commands = VK_NULL_HANDLE;
  std::vector<Descriptor> Descriptors;
  std::vector<std::function<void()>> Cleanups;
};

} // namespace backend_tidy::shim
