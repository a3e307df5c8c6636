// Callers that no plain call shows.
#include "allocate.h"

#include <functional>
#include <future>
#include <thread>

class Uploader {
 public:
  void through_a_pointer(const Floats& v) {
    const auto step = &Uploader::guarded;
    if (!v.empty()) (this->*step)(v);
  }
  void directly(const Floats& v) { unguarded(v); }

 private:
  void guarded(const Floats& v) { ALLOCATE(v.size()); }
  void unguarded(const Floats& v) { ALLOCATE(v.size()); }  // expect: vulkan-zero-size-allocation
  void whoever_calls() { ALLOCATE(0); }                    // expect: vulkan-zero-size-allocation
};

static void guarded_worker(const Floats& v) { ALLOCATE(v.size()); }
static void worker(size_t bytes) { ALLOCATE(bytes); }      // expect: vulkan-zero-size-allocation
static void task(const Floats& v) { ALLOCATE(v.size()); }  // expect: vulkan-zero-size-allocation
static size_t padded(size_t bytes) { return bytes + 1; }

void start(const Floats& v) {
  std::thread(worker, v.size()).join();
  std::async(std::launch::async, &task, std::cref(v)).wait();
  ALLOCATE(std::invoke(padded, v.size()));
  ALLOCATE(std::invoke(padded, v.size()) - 1);  // expect: vulkan-zero-size-allocation
  if (v.empty()) return;
  std::thread(guarded_worker, v).join();
  std::async(guarded_worker, std::cref(v)).wait();
  std::thread([](const Floats& own) { ALLOCATE(own.size()); }, v).join();
}

class Made {
 public:
  static Made create(const Floats& v) {
    if (v.empty()) throw 1;
    Made made;
    made.set_ = v.size();
    made.init(v);
    return made;
  }
  void upload() const {
    ALLOCATE(set_);
    ALLOCATE(initialised_);
    ALLOCATE(forgotten_);  // expect: vulkan-zero-size-allocation
  }

 private:
  Made() {}
  void init(const Floats& v) { initialised_ = v.size(); }
  size_t set_ = 0, initialised_ = 0, forgotten_ = 0;
};
