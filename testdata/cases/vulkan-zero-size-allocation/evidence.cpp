// Where a path may start, and what counts as evidence of a zero on it.
#include <functional>

#include "allocate.h"

struct Backend {
  virtual void exported(size_t bytes) = 0;
  virtual void handed_on(size_t bytes) = 0;
  virtual void guarded(size_t bytes) = 0;
};
struct Gpu : Backend {
  void exported(size_t bytes) override { ALLOCATE(bytes); }   // expect: vulkan-zero-size-allocation
  void handed_on(size_t bytes) override { ALLOCATE(bytes); }  // expect: vulkan-zero-size-allocation
  void guarded(size_t bytes) override { ALLOCATE(bytes); }
};
extern "C" void c_interface(Backend* backend, size_t bytes) { backend->exported(bytes); }
void wrapper(Backend& backend, int n) {
  backend.handed_on(n * 4);
  if (n > 0) backend.guarded(n);
}

__attribute__((visibility("default"))) void visible(size_t bytes, int flags) {
  ALLOCATE(bytes);  // expect: vulkan-zero-size-allocation
  ALLOCATE(flags);
}
// It stays open to other programs, whatever the project passes.
void own_use() { visible(16, 1); }

[[maybe_unused]] static void never_called(const Floats& v) { ALLOCATE(v.size()); }
class Base {
 protected:
  void never_called(const Floats& v) { ALLOCATE(v.size()); }
};

class TornDown {
 public:
  explicit TornDown(unsigned n) : n_(n + (n == 0)) {}
  void dispose() { n_ = 0; }
  void use() const { ALLOCATE(n_); }

 private:
  unsigned n_;
};

class Builder {
 public:
  void bytes(size_t n) { n_ = n; }
  void build() const { ALLOCATE(n_); }
  void build_too_early() const { ALLOCATE(n_); }  // expect: vulkan-zero-size-allocation

 private:
  size_t n_ = 0;
};
void shows_the_order() { Builder().build_too_early(); }

void created(const VkBufferCreateInfo& (*describe)()) {
  VkBuffer handle = VK_NULL_HANDLE;
  if (vkCreateBuffer(DEVICE, &describe(), nullptr, &handle) != VK_SUCCESS) return;
  ALLOCATE(handle ? 256 : 0);
}

void exported_memory(VkExternalMemoryHandleTypeFlags, VkDeviceMemory* out) {
  VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr,
                                      VK_EXTERNAL_MEMORY_HANDLE_TYPE_ANDROID_HARDWARE_BUFFER_BIT_ANDROID};
  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported, 0};
  vkAllocateMemory(DEVICE, &info, nullptr, out);
  exported.handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
  vkAllocateMemory(DEVICE, &info, nullptr, out);  // expect: vulkan-zero-size-allocation
}

#define CASE(n) \
  case n:       \
    return 1 + (n) % 16;
#define CASES4(n) CASE(n) CASE(n + 1) CASE(n + 2) CASE(n + 3)
#define CASES16(n) CASES4(n) CASES4(n + 4) CASES4(n + 8) CASES4(n + 12)
#define CASES64(n) CASES16(n) CASES16(n + 16) CASES16(n + 32) CASES16(n + 48)
#define CASES256 CASES64(0) CASES64(64) CASES64(128) CASES64(192)
static size_t texel_bytes(int format) {
  switch (format) { CASES256 }
  return 4;
}
void texels(const Floats& v, int format) {
  ALLOCATE(texel_bytes(format));
  ALLOCATE(v.size() * texel_bytes(format));  // expect: vulkan-zero-size-allocation
}

struct Surface {
  int format;
};
static size_t pixel_bytes(int format) { return format == 1 ? 4 : format == 2 ? 8
                                                                             : 0; }
void unknown_format(const Surface& surface) { ALLOCATE(pixel_bytes(surface.format)); }

// A constructor's 0 in one field is no evidence because another has no setter.
class Layered {
 public:
  Layered() : width_(0), layers_(1) {}
  void load(uint32_t width) {
    if (width != 0) width_ = width;
  }
  void stage() { ALLOCATE(width_ * layers_); }

 private:
  uint32_t width_, layers_;
};

struct Request {
  uint64_t first, last;
};
struct Range {
  uint64_t offset, bytes;
};
struct LongRange {
  uint64_t offset, bytes, flags;
};
struct RangeWithSetter {
  uint64_t offset = 0, bytes = 0;
  void set_offset(uint64_t value) { offset = value; }
};
void read_as_a_plain_twin() {
  RangeWithSetter range{};
  range.bytes = 16;
  ALLOCATE(reinterpret_cast<Range*>(&range)->bytes);
}
void read_as_another_record() {
  const Request request{0, 16};
  ALLOCATE(reinterpret_cast<const Range*>(&request.first)->bytes);
  const Request partial{.last = 16};
  ALLOCATE(reinterpret_cast<const Range&>(partial).bytes);
  const LongRange twin{16, 0, 1};
  ALLOCATE(reinterpret_cast<const Range*>(&twin)->bytes);  // expect: vulkan-zero-size-allocation
}

// What is stored in a table is what runs, so the answer is always written.
struct Queries {
  std::function<void(uint64_t*)> measure;
};
void driver_measure(uint64_t*);
void load_queries(Queries& table, bool logs) {
  if (logs)
    table.measure = [](uint64_t* bytes) { *bytes = 32; };
  else
    table.measure = [](uint64_t* bytes) { driver_measure(bytes); };
}
void measured(Queries& table) {
  uint64_t bytes = 0;
  table.measure(&bytes);
  ALLOCATE(bytes);
}
