// A scope guard acts where its block is left.
#include <functional>

#include "allocate.h"

template <class F>
struct Finally {
  F action;
  bool armed = true;
  ~Finally() {
    if (armed) action();
  }
};
template <class F>
Finally<F> finally(F action) {
  return {action};
}

void at_the_end_of_a_block() {
  size_t n = 0;
  {
    auto guard = finally([&] { n = 4; });
  }
  ALLOCATE(n);
}

void not_before_that() {
  size_t n = 0;
  auto guard = finally([&] { n = 4; });
  ALLOCATE(n);  // expect: vulkan-zero-size-allocation
}

void dismissed() {
  size_t n = 0;
  {
    auto guard = finally([&] { n = 4; });
    guard.armed = false;
  }
  ALLOCATE(n);  // expect: vulkan-zero-size-allocation
}

void last_first() {
  size_t n = 1;
  {
    auto first = finally([&] { n = 4; });
    auto second = finally([&] { n = 0; });
  }
  ALLOCATE(n);
}

struct Defer {
  std::function<void()> action;
  ~Defer() { action(); }
};

static void pad(size_t& n, bool early) {
  Defer guard{[&] { n += 4; }};
  if (early) return;
  n *= 2;
}

void on_return(const Floats& v, bool early) {
  size_t n = v.size();
  pad(n, early);
  ALLOCATE(n);
}

struct Restore {
  Restore(size_t& where, size_t now) : where(where), old(where) { where = now; }
  ~Restore() { where = old; }
  size_t& where;
  size_t old;
};

bool done();
void on_break_and_continue() {
  size_t n = 4;
  for (int i = 0; i < 3; ++i) {
    Restore guard(n, 0);
    if (done()) break;
    if (done()) continue;
  }
  ALLOCATE(n);
}

void outer_guard_outlives_a_break() {
  size_t n = 4;
  Restore guard(n, 0);
  while (true) break;
  ALLOCATE(n);  // expect: vulkan-zero-size-allocation
}

static void set(size_t** p) { **p = 4; }
void cleanup_attribute() {
  size_t n = 0;
  {
    size_t* p __attribute__((cleanup(set))) = &n;
  }
  ALLOCATE(n);
}

void sink_in_a_guard(const Floats& v) {
  size_t n = 4;
  auto guard = finally([&] { ALLOCATE(n); });  // expect: vulkan-zero-size-allocation
  n = v.size();
}
