// A witness tries one way to make an object after another.
#include "create.h"

#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>

using Floats = std::vector<float>;

class SecondConstructor {
 public:
  explicit SecondConstructor(VkDevice device) : device_(device) {}
  SecondConstructor(VkDevice device, size_t page) : device_(device), pages_{page} {}
  void store(const Floats& data) {
    CREATE(device_, data.size() * pages_.at(0));  // expect: vulkan-zero-size-allocation, confirmed
  }

 private:
  VkDevice device_;
  std::vector<size_t> pages_;
};

// Only its user shows that `attach` comes first.
class TwoSteps {
 public:
  void attach(VkDevice device) { device_ = std::make_unique<VkDevice>(device); }
  void store(const Floats& data) {
    CREATE(*device_, data.size());  // expect: vulkan-zero-size-allocation, confirmed
  }

 private:
  std::unique_ptr<VkDevice> device_;
};
void user(VkDevice device) {
  TwoSteps pool;
  pool.attach(device);
}

class Wrapped {
 public:
  static std::optional<Wrapped> open(VkDevice device) { return Wrapped(device); }
  void store(const Floats& data) {
    CREATE(device_, data.size());  // expect: vulkan-zero-size-allocation, confirmed
  }

 private:
  explicit Wrapped(VkDevice device) : device_(device) {}
  VkDevice device_;
};

class HandedOut {
 public:
  static bool open(VkDevice device, HandedOut** out) { return (*out = new HandedOut(device)); }
  void store(const Floats& data) {
    CREATE(device_, data.size());  // expect: vulkan-zero-size-allocation, confirmed
  }

 private:
  explicit HandedOut(VkDevice device) : device_(device) {}
  VkDevice device_;
};

class Stream {
  friend class Engine;
  explicit Stream(VkDevice device) : device_(device) {}
  VkDevice device_;

 public:
  void store(const Floats& data) {
    CREATE(device_, data.size());  // expect: vulkan-zero-size-allocation, confirmed
  }
};
class Engine {
  Stream stream_;

 public:
  explicit Engine(VkDevice device) : stream_(device) {}
  Stream& stream() { return stream_; }
};

void other_handles(VkDevice device, VkSampler sampler, VkImageView view, VkFence fence, VkSemaphore semaphore,
                   VkPipeline pipeline, const Floats& data) {
  if (!sampler || !view || !fence || !semaphore || !pipeline)
    throw std::invalid_argument("null");
  CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
}

// The search does not see which entry of the table a backend's number picks.
enum class Api { Cpu = 1,
                 Metal,
                 Vulkan = 7 };
struct Runtime {
  virtual void store(VkDevice, const Floats&) {}
};
struct VulkanRuntime : Runtime {
  void store(VkDevice device, const Floats& data) override {
    CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
  }
};
static Runtime* runtimes[8] = {nullptr, new Runtime, new Runtime, nullptr, nullptr, nullptr, nullptr, new VulkanRuntime};
void storeOn(Api api, VkDevice device, const Floats& data) { runtimes[int(api)]->store(device, data); }
