// Objects that a witness has to construct, and values that travel in their fields.
#include "create.h"

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <vector>

using Floats = std::vector<float>;

class Gpu {
 public:
  Gpu() = default;
  Gpu(VkPhysicalDevice physical, VkDevice device) : device_(device) {
    vkGetPhysicalDeviceProperties(physical, &properties_);
  }
  VkDevice device() const {
    if (properties_.limits.maxBoundDescriptorSets == 0)
      throw std::logic_error("not set up");
    return device_;
  }

 private:
  VkDevice device_{};
  VkPhysicalDeviceProperties properties_{};
  std::mutex lock_;
};

class Uploader {
 public:
  explicit Uploader(Gpu& gpu) : gpu_(gpu) {}
  void upload(const Floats& data) const {
    CREATE(gpu_.device(), data.size());  // expect: vulkan-zero-size-allocation, confirmed
  }

 protected:
  void for_friends() const {
    CREATE(nullptr, 0);  // expect: vulkan-zero-size-allocation, not-run, is not public
  }

 private:
  Gpu& gpu_;
};

struct Vertices {
  Vertices(VkDevice device, const Floats& data) {
    CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
  }
};

class Column {
 public:
  explicit Column(const Floats& data) : count_(data.size()) {}
  void upload(VkDevice device) const {
    CREATE(device, count_ * 4);  // expect: vulkan-zero-size-allocation, confirmed
  }

 private:
  size_t count_;
};

class Row {
 public:
  void assign(const Floats& data) { count_ = data.size(); }
  void upload(VkDevice device) const {
    CREATE(device, count_ * 4);  // expect: vulkan-zero-size-allocation, confirmed
  }

 private:
  size_t count_ = 1;
};

class Table {
 public:
  explicit Table(size_t count) : count_(count) {}
  void upload(VkDevice device) const {
    CREATE(device, count_ * 4);  // expect: vulkan-zero-size-allocation, confirmed
  }

 private:
  size_t count_;
};
std::shared_ptr<Table> make_table(const Floats& data) { return std::make_shared<Table>(data.size()); }

struct Allocator {
  virtual ~Allocator() = default;
  virtual void allocate(size_t bytes) = 0;
};
struct DeviceAllocator : Allocator {
  void allocate(size_t bytes) override {
    CREATE(device, bytes);  // expect: vulkan-zero-size-allocation, confirmed
  }
  VkDevice device{};
};

struct Log {
  virtual void note() const = 0;
};
struct QuietLog : Log {
  void note() const override {}
};
void with_interface(VkDevice device, const Log& log, const Floats& data) {
  log.note();
  CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
}

class Registry {
 public:
  static Registry& instance() {
    static Registry only(42);
    return only;
  }
  void upload(VkDevice device, const Floats& data) {
    if (std::to_string(token_) != "42")
      throw std::logic_error("not the singleton");
    CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
  }

 private:
  explicit Registry(int token) : token_(token) {}
  int token_;
};

struct Opaque;
void needs_the_unknown(VkDevice device, Opaque&, const Floats& data) {
  CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, not-run, no way in sight to make the 'Opaque'
}

// Only its factory can make one.
class Arena {
 public:
  static std::unique_ptr<Arena> open(VkDevice device) { return std::unique_ptr<Arena>(new Arena(device)); }
  void upload(const Floats& data) const {
    CREATE(device_, data.size());  // expect: vulkan-zero-size-allocation, confirmed
  }

 private:
  explicit Arena(VkDevice device) : device_(device) {}
  VkDevice device_;
};

struct Global {
  static Global& get() {
    static Global only;
    return only;
  }
  VkDevice device{};
};
void on_a_singleton(const Floats& data) {
  CREATE(Global::get().device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
}

struct Stream {
  VkDevice device;
  enum { Compute,
         Transfer } kind;
  friend Stream& operator<<(Stream& stream, const Floats& data) {
    CREATE(stream.device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
    return stream;
  }
};

// What holds a mutex can be neither copied nor moved.
struct Queue {
  std::mutex lock;
  VkDevice device;
  Floats pending;
};
void owns_the_immovable(std::unique_ptr<Queue> queue) {
  CREATE(queue->device, queue->pending.size());  // expect: vulkan-zero-size-allocation, confirmed
}

struct Frame {
  std::recursive_mutex lock;
  Gpu& gpu;
  Queue queue;
  std::map<int, Queue> others;
};
void holds_the_immovable(Frame& frame, const Floats& data) {
  CREATE(frame.queue.device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
}

void lists_the_immovable(VkDevice device, const std::deque<Queue>&, const Floats& data) {
  CREATE(device, data.size());  // expect: vulkan-zero-size-allocation, confirmed
}
