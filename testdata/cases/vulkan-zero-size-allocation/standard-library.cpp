// A test of what the standard library makes of a size may be a guard.
#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <numeric>
#include <set>
#include <string>
#include <tuple>
#include <variant>

#include "allocate.h"

void builtin(const Floats& v) {
  if (__builtin_popcountll(v.size()) != 1) return;
  ALLOCATE(v.size());
}

void logarithm(const Floats& v) {
  if (std::log2(v.size()) < 1) return;
  ALLOCATE(v.size());
}

void pairs(const Floats& v) {
  if (std::pair(v.size(), 1) == std::pair<size_t, int>(0, 1)) return;
  ALLOCATE(v.size());
}

void bits(const Floats& v) {
  if (std::bitset<64>(v.size()).none()) return;
  ALLOCATE(v.size());
}

void variant(const Floats& v) {
  std::variant<int, size_t> x = 0;
  if (!v.empty()) x = v.size();
  if (auto* p = std::get_if<size_t>(&x)) ALLOCATE(v.size());
}

void overflow(const Floats& v) {
  size_t n;
  if (__builtin_sub_overflow(v.size(), size_t{1}, &n)) return;
  ALLOCATE(v.size());
}

void copied_bytes(const Floats& v) {
  size_t n = v.size(), m;
  memcpy(&m, &n, sizeof n);
  if (!m) return;
  ALLOCATE(n);
}

void tied(const Floats& v) {
  size_t n = 0;
  std::tie(n, std::ignore) = std::pair(v.size(), 1);
  if (!n) return;
  ALLOCATE(v.size());
}

void table_of_sizes(const Floats& v) {
  static const std::map<size_t, int> ok{{1, 1}, {2, 2}};
  if (!ok.count(v.size())) return;
  ALLOCATE(v.size());
}

void array_of_sizes(const Floats& v) {
  static const size_t ok[]{1, 2, 4};
  if (std::find(std::begin(ok), std::end(ok), v.size()) == std::end(ok)) return;
  ALLOCATE(v.size());
}

void text_of_that_length(const Floats& v) {
  std::string s(v.size(), 'x');
  if (s.empty()) return;
  ALLOCATE(v.size());
}

void atomic(const Floats& v) {
  std::atomic<size_t> n{v.size()};
  if (n.load() == 0) return;
  ALLOCATE(v.size());
}

void one_item_read(Floats& v, FILE* f) {
  if (fread(v.data(), v.size() * 4, 1, f) != 1) return;
  ALLOCATE(v.size());
}

void c_string(const std::string& s) {
  if (strlen(s.c_str()) == 0) return;
  ALLOCATE(s.size());
}

void sorted(const Floats& v) {
  std::array<size_t, 2> a{v.size(), 1};
  std::sort(a.begin(), a.end());
  if (!a[0]) return;
  ALLOCATE(v.size());
}

void host_allocation(const Floats& v) {
  void* p = malloc(v.size());
  if (!p) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void printed(const Floats& v) {
  if (printf("%zu", v.size()) < 0) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void all_items_read(Floats& v, FILE* f) {
  if (fread(v.data(), 4, v.size(), f) != v.size()) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void smart_pointer(const Floats& v) {
  auto p = std::make_unique<float[]>(v.size());
  if (!p) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void reverse_ends(const Floats& v) {
  if (v.rbegin() == v.rend()) return;
  ALLOCATE(v.size());
}

void reverse_loop(const Floats& v) {
  for (auto i = v.rbegin(); i != v.rend(); ++i) ALLOCATE(v.size());
}

void bound_found(const Floats& v) {
  auto i = std::lower_bound(v.begin(), v.end(), 1.f);
  if (i == v.end()) return;
  ALLOCATE(v.size());
}

void binary_search(const Floats& v) {
  if (!std::binary_search(v.begin(), v.end(), 1.f)) return;
  ALLOCATE(v.size());
}

void sum_of_reals(const Floats& v) {
  if (std::accumulate(v.begin(), v.end(), 0.f) == 0.f) return;
  ALLOCATE(v.size());
}

void key_found(const std::map<int, int>& v) {
  if (v.lower_bound(1) == v.end()) return;
  ALLOCATE(v.size());
}

void key_required(const std::map<int, int>& v) {
  int x = v.at(1);
  ALLOCATE(v.size());
}

void swapped(const Floats& v) {
  Floats w;
  w.swap(const_cast<Floats&>(v));
  ALLOCATE(w.size());  // expect: vulkan-zero-size-allocation
}

void pool_by_bound(const Floats& v, std::map<size_t, int>& pool) {
  auto i = pool.lower_bound(v.size());
  if (i != pool.end()) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void pool_by_count(const Floats& v, const std::set<size_t>& pool) {
  if (pool.count(v.size())) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void pool_of_lists(const Floats& v, std::map<size_t, std::vector<int>>& pool) {
  auto& l = pool[v.size()];
  if (!l.empty()) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void pool_by_insertion(const Floats& v, std::map<size_t, int>& pool) {
  auto [i, fresh] = pool.try_emplace(v.size());
  if (!fresh) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void pool_by_find(const Floats& v, std::map<size_t, std::vector<int>>& pool) {
  auto i = pool.find(v.size());
  if (i != pool.end() && !i->second.empty()) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void sorted_pool(const Floats& v, std::vector<size_t>& pool) {
  auto i = std::lower_bound(pool.begin(), pool.end(), v.size());
  if (i != pool.end()) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void pool_by_predicate(const Floats& v, std::vector<size_t>& pool) {
  auto i = std::find_if(pool.begin(), pool.end(), [&](size_t s) { return s >= v.size(); });
  if (i != pool.end()) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void reverse_element(const std::vector<Floats>& all) {
  for (auto one = all.rbegin(); one != all.rend(); ++one) ALLOCATE(one->size());  // expect: vulkan-zero-size-allocation
}

void tied_is_assigned(const Floats& v) {
  size_t bytes = 4, other = 0;
  std::tie(bytes, other) = std::pair(v.size(), 1);
  ALLOCATE(other);
  ALLOCATE(bytes);  // expect: vulkan-zero-size-allocation
}
