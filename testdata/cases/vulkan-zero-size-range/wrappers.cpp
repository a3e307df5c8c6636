// Functions that mirror a command.
#include <vulkan/vulkan.h>

#include <vector>

struct Encoder {
  virtual void FillBuffer(VkBuffer buffer, uint64_t size) = 0;
  virtual void fill_buffer_now(VkBuffer buffer, uint64_t size) = 0;
  virtual void update_buffer(VkBuffer buffer, const void* data, size_t size) = 0;
  virtual void clear(VkBuffer buffer, uint64_t size) = 0;
};

VkCommandBuffer begin_once();

struct VulkanEncoder : Encoder {
  void FillBuffer(VkBuffer buffer, uint64_t size) override {
    vkCmdFillBuffer(commands, buffer, 0, size, 0);
  }
  void fill_buffer_now(VkBuffer buffer, uint64_t size) override {
    VkCommandBuffer once = begin_once();
    vkCmdFillBuffer(once, buffer, 0, size, 0);  // expect: vulkan-zero-size-range
  }
  void update_buffer(VkBuffer buffer, const void* data, size_t size) override {
    vkCmdUpdateBuffer(commands, buffer, 0, size, data);  // expect: vulkan-zero-size-range
  }
  void clear(VkBuffer buffer, uint64_t size) override {
    vkCmdFillBuffer(commands, buffer, 0, size, 0);  // expect: vulkan-zero-size-range
  }
  VkCommandBuffer commands;
};

// A wrapper is quiet by itself, but not for a caller with an empty input.
void upload(Encoder& encoder, VkBuffer buffer, const std::vector<char>& bytes) {
  encoder.update_buffer(buffer, bytes.data(), bytes.size());
}
