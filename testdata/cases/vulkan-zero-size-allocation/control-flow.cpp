// Branches, loops and arithmetic between a size and its allocation.
#include <vulkan/vulkan.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "allocate.h"

enum class Mode { Packed,
                  Padded };
void report(const char*);
size_t alignment();

void switch_arm(const Floats& v, int kind) {
  size_t bytes = 4;
  switch (kind) {
    case 0: bytes = 16; break;
    case 1: report("falls through"); [[fallthrough]];
    case 2: bytes = v.size(); break;
  }
  ALLOCATE(bytes);  // expect: vulkan-zero-size-allocation
}

void covered_switch(Mode mode) {
  size_t bytes = 0;
  switch (mode) {
    case Mode::Packed: bytes = 4; break;
    case Mode::Padded: bytes = 16; break;
  }
  ALLOCATE(bytes);
}

void correlated_branches(const Floats& v, bool copy) {
  size_t bytes = 0;
  if (copy) bytes = v.size() + 1;
  report("between");
  if (copy) ALLOCATE(bytes);
}

void one_or_none(bool wanted) {
  ALLOCATE((wanted ? 1 : 0) * sizeof(float));  // expect: vulkan-zero-size-allocation
}

void guard_only_logs(const Floats& v) {
  if (v.empty()) report("empty");
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void guard_after(const Floats& v) {
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
  if (v.empty()) return;
  ALLOCATE(v.size());
}

void later_fault_is_not_hidden(const Floats& v) {
  ALLOCATE(v.size());      // expect: vulkan-zero-size-allocation
  ALLOCATE(v.size() * 2);  // expect: vulkan-zero-size-allocation
}

void asserted(const Floats& v) {
  assert(!v.empty() && "no data");
  ALLOCATE(v.size());
}

void aborts(const Floats& v) {
  if (!v.size()) std::abort();
  ALLOCATE(v.size());
}

void either_empty(const Floats& a, const Floats& b) {
  if (a.empty() && b.empty()) return;
  ALLOCATE(a.size() + b.size());
  ALLOCATE(a.size() * b.size());  // expect: vulkan-zero-size-allocation
}

void truncating_division(const Floats& v) {
  if (v.empty()) return;
  ALLOCATE(v.size() / 4);  // expect: vulkan-zero-size-allocation
  ALLOCATE((v.size() + 3) / 4);
  ALLOCATE(v.size() >> 1);   // expect: vulkan-zero-size-allocation
  ALLOCATE(v.size() % 256);  // expect: vulkan-zero-size-allocation
  ALLOCATE(v.size() - 1);    // expect: vulkan-zero-size-allocation
}

void wrap_around(const Floats& v) {
  ALLOCATE(((v.size() - 1) / 256 + 1) * 256);  // expect: vulkan-zero-size-allocation
  ALLOCATE(((v.size() - 1) | 255) + 1);        // expect: vulkan-zero-size-allocation
}

void overflow_is_no_evidence(const Floats& a, const Floats& b, const Floats& c) {
  if (a.empty() || b.empty() || c.empty()) return;
  ALLOCATE(uint32_t(a.size()) * uint32_t(b.size()) * uint32_t(c.size()) * 16u);
  ALLOCATE(1u << a.size());
}

void unknown_alignment(const Floats& v) {
  const size_t step = alignment();
  ALLOCATE((v.size() + step - 1) & ~(step - 1));  // expect: vulkan-zero-size-allocation
  ALLOCATE((v.size() + step - 1) / step * step);  // expect: vulkan-zero-size-allocation
  ALLOCATE(((v.size() - 1) / step + 1) * step);   // expect: vulkan-zero-size-allocation
  ALLOCATE(std::min(v.size(), step));             // expect: vulkan-zero-size-allocation
  ALLOCATE(std::max(v.size(), step));
  ALLOCATE(v.size() + step);
  if (!v.empty()) ALLOCATE((v.size() + step - 1) / step * step);
}

void unknown_numbers(size_t begin, size_t end, size_t stride) {
  ALLOCATE(end - begin);
  ALLOCATE((end - begin) / stride);
  ALLOCATE(end / 1024);
  ALLOCATE(end ? end : 0);
}

void floating_point(const Floats& v) {
  ALLOCATE(std::ceil(v.size() / 64.0));  // expect: vulkan-zero-size-allocation
  if (v.empty()) return;
  ALLOCATE(std::ceil(v.size() / 64.0));
  ALLOCATE(v.size() * 1.5f);
  ALLOCATE(v.size() * 0.5f);  // expect: vulkan-zero-size-allocation
}

void count_never_raised(const std::vector<int>& flags) {
  if (flags.empty()) return;
  size_t count = 0;
  for (const int flag : flags)
    if (flag) ++count;
  ALLOCATE(count * 4);  // expect: vulkan-zero-size-allocation
}

void count_always_raised(const std::map<int, int>& entries) {
  if (entries.empty()) return;
  size_t bytes = 0;
  for ([[maybe_unused]] const auto& entry : entries) bytes += 16;
  ALLOCATE(bytes);
}

void raised_late() {
  size_t bytes = 0;
  for (int i = 0; i < 1000; ++i)
    if (i == 900) bytes = 64;
  ALLOCATE(bytes);
}

void after_long_loop(const Floats& v) {
  for (int i = 0; i < 1000; ++i) report("waiting");
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void after_endless_loop(const Floats& v) {
  while (true)
    if (std::rand() == 7) break;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void at_least_once(int n) {
  size_t bytes = 0;
  do bytes += 4;
  while (--n > 0);
  ALLOCATE(bytes);
}

void doubled(const Floats& v) {
  size_t capacity = 1;
  while (capacity < v.size()) capacity *= 2;
  ALLOCATE(capacity);
}

void skips_empty_rows(const std::vector<Floats>& rows) {
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].empty()) continue;
    ALLOCATE(rows[i].size());
  }
  for (const Floats& row : rows) ALLOCATE(row.size());  // expect: vulkan-zero-size-allocation
}

void rows_checked_first(const std::vector<Floats>& rows) {
  for (const Floats& row : rows)
    if (row.empty()) throw std::invalid_argument("empty row");
  for (const Floats& row : rows) ALLOCATE(row.size());
  ALLOCATE(rows.back().size());
}

void rows_checked_by_algorithm(const std::vector<Floats>& rows) {
  if (std::any_of(rows.begin(), rows.end(), [](const Floats& row) { return row.empty(); })) return;
  ALLOCATE(rows.front().size());
}

void summed(const std::vector<Floats>& rows) {
  ALLOCATE(std::accumulate(rows.begin(), rows.end(), size_t{0},  // expect: vulkan-zero-size-allocation
                           [](size_t sum, const Floats& row) { return sum + row.size(); }));
}

void caught(const Floats& v) {
  size_t bytes = v.size();
  try {
    if (bytes == 0) throw std::invalid_argument("empty");
  } catch (const std::exception&) {
    report("goes on");
  }
  ALLOCATE(bytes);  // expect: vulkan-zero-size-allocation
}

void retried(const Floats& v) {
  try {
    if (v.empty()) return;
    ALLOCATE(v.size());
  } catch (...) {
    ALLOCATE(v.size());
  }
}

void found_in_cache(const Floats& v, std::map<size_t, VkBuffer>& pool) {
  if (pool.find(v.size()) != pool.end()) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

static size_t depth(size_t n) { return n == 0 ? 0 : 1 + depth(n - 1); }
void recursive(const Floats& v) {
  ALLOCATE(depth(v.size()));  // expect: vulkan-zero-size-allocation
  ALLOCATE(depth(v.size() + 1));
}

void halves(const Floats& v, int level) {
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
  if (level > 0) halves(v, level - 1);
}

void levels_of_a_library(VkPhysicalDevice gpu) {
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(gpu, &memory);
  Floats all, local;
  for (uint32_t i = 0; i < memory.memoryHeapCount; ++i) {
    all.push_back(1);
    if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
      local.push_back(1);
  }
  ALLOCATE(all.size() * 4);
  ALLOCATE(local.size() * 4);  // Which heaps there are is unknown.
}

struct Plan {
  int bindings, primes;
  bool uses_primes, uses_table;
  const int* sizes;
};

// How many rounds there are, the code knows better than we do.
void round_by_round(const Plan& plan, int passed) {
  for (int i = 0; i < plan.bindings; ++i) {
    int bytes = 0;
    if (i == 0) bytes = 64;
    if (i == 1 && plan.uses_table) bytes = 32;
    ALLOCATE(bytes);
  }
  for (int i = 0; i < passed; ++i)
    ALLOCATE(i == 0 ? 64 : 0);  // expect: vulkan-zero-size-allocation
}

// Nothing says that such a field can be 0, so nothing says that its loop is idle.
void counted_by_a_field(const Plan& plan) {
  size_t all = 0, even = 0, halvings = 0;
  for (int i = 0; i < plan.primes; ++i) {
    all += 4;
    if (plan.sizes[i] % 2 == 0) even += 4;
  }
  for (int left = plan.bindings; left >= 1; left /= 2) ++halvings;
  ALLOCATE(all);
  ALLOCATE(halvings);
  ALLOCATE(even);                       // expect: vulkan-zero-size-allocation
  ALLOCATE(plan.uses_primes ? 64 : 0);  // expect: vulkan-zero-size-allocation
}

#define QUIET_ASSERT(condition)
#define VOID_ASSERT(condition) ((void)0)

void declared_unreachable(int type, int kind, int other) {
  size_t bytes = 0, more = 0, rest = 0;
  switch (type) {
    case 1: bytes = 4; break;
    default: QUIET_ASSERT(false); break;
  }
  if (kind == 1)
    more = 4;
  else
    VOID_ASSERT(0 && "unknown kind");
  if (other == 1)
    rest = 4;
  else
    VOID_ASSERT(0 < other);
  ALLOCATE(bytes);
  ALLOCATE(more);
  ALLOCATE(rest);  // expect: vulkan-zero-size-allocation
}

void rows_of_a_table(int row) {
  const int full[2][2] = {{4, 4}, {8, 8}};
  const int partly[3][2] = {{4, 4}, {8, 8}};
  ALLOCATE(full[row][0]);
  ALLOCATE(partly[row][0]);  // expect: vulkan-zero-size-allocation
}

struct Texture {
  unsigned width;
  unsigned aspects;
  unsigned first_level, levels;
};

void levels_of_an_unknown_width(const Texture& texture) {
  size_t levels = 0;
  for (int width = texture.width; width >= 1; width /= 2) ++levels;
  ALLOCATE(levels * 4);
}

void bits_of_an_unknown_mask(const Texture& texture) {
  size_t planes = 0;
  for (const unsigned aspect : {1, 2, 4})
    if (texture.aspects & aspect) ++planes;
  ALLOCATE(planes * 4);
}

void range_between_unknowns(const Texture& texture) {
  size_t regions = 0;
  for (unsigned i = texture.first_level; i < texture.levels; ++i) ++regions;
  ALLOCATE(regions * 4);
}

void one_bit_of_a_mask(const Texture& texture) {
  ALLOCATE(texture.aspects & 1 ? 64 : 0);  // expect: vulkan-zero-size-allocation
}

void one_of_two_unknowns(const Texture& a, const Texture& b, bool first) {
  const Texture& texture = first ? a : b;
  ALLOCATE(texture.levels != 0 ? 64 : 0);
}

void shifted_by_an_unknown(const Texture& texture, bool padded) {
  ALLOCATE((texture.width << texture.first_level) * (texture.aspects / 8 + (padded ? 1u : 0u)));
}

class Layout {
 public:
  Layout();
  size_t bytes() const {
    size_t sum = 0;
    for (size_t i = 0; i < segments_.size(); ++i) sum += 4;
    return sum;
  }

 private:
  Floats segments_;
};

void rounds_over_a_kept_container(const Layout& layout) { ALLOCATE(layout.bytes()); }
