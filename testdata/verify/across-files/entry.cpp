#include "pool.h"

Pool::Pool(const std::vector<float>& data) : count_(data.size()) {}

void* on_heap(const std::vector<float>& data) {
  return vendor::allocate(1, data.size());  // expect: vulkan-zero-size-allocation, confirmed, vendor::allocate was called
}
