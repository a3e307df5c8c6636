// Guards that C++20 and C++23 bring.
#include <compare>

#include "allocate.h"

struct Bytes {
  size_t count;
  auto operator<=>(const Bytes&) const = default;
};

struct Rows {
  size_t count;
  std::weak_ordering operator<=>(size_t other) const { return count <=> other; }
};

void three_way(const Floats& v) {
  if ((v.size() <=> size_t{0}) == std::strong_ordering::greater) ALLOCATE(v.size());
}

void defaulted(const Floats& v) {
  const Bytes bytes{v.size()};
  if (bytes > Bytes{0}) ALLOCATE(bytes.count);
}

void upper_bound_only(const Floats& v) {
  const Bytes bytes{v.size()};
  if (bytes < Bytes{100}) ALLOCATE(bytes.count);  // expect: vulkan-zero-size-allocation
}

void reversed(const Floats& v) {
  const Rows rows{v.size()};
  if (0 < rows) ALLOCATE(rows.count);
  if (1 >= rows) ALLOCATE(rows.count);  // expect: vulkan-zero-size-allocation
}

void assumed(const Floats& v) {
  const size_t n = v.size();
  [[assume(n > 0)]];
  ALLOCATE(n);
}
