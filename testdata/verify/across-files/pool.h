#pragma once
#include "create.h"

#include <vector>

extern size_t alignment;
template <class T>
size_t bytes_of(size_t count);

class Pool {
 public:
  explicit Pool(const std::vector<float>& data);
  virtual ~Pool();
  void reserve(VkDevice device) const;

 private:
  size_t count_;
};

namespace vendor {
void* allocate(int heap, size_t bytes);
}
