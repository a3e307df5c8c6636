#include "pool.h"

void Pool::reserve(VkDevice device) const {
  CREATE(device, bytes_of<float>(count_) * alignment);  // expect: vulkan-zero-size-allocation, confirmed
}
