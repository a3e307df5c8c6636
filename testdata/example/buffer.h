// A storage buffer, with its memory mapped for as long as it lives.
#pragma once

#include "context.h"

namespace glint {

class Buffer {
public:
  Buffer(const Context &context, VkDeviceSize bytes);
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer();

  void *mapped() const { return mapped_; }

private:
  VkDevice device_;
  VkBuffer handle_ = VK_NULL_HANDLE;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
  void *mapped_ = nullptr;
};

} // namespace glint
