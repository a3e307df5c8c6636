// Functions that look alike are different. In each pair, the first is sound.
#include "allocate.h"

inline void lambdas(const Floats& v) {
  const auto first = [&] { ALLOCATE(v.size() + 1); };
  const auto second = [&] { ALLOCATE(v.size()); };  // expect: vulkan-zero-size-allocation
  first();
  second();
}

inline void local_classes(const Floats& v) {
  {
    struct Job {
      static size_t bytes(size_t n) { return n + 1; }
    };
    ALLOCATE(Job::bytes(v.size()));
  }
  {
    struct Job {
      static size_t bytes(size_t n) { return n; }
    };
    ALLOCATE(Job::bytes(v.size()));  // expect: vulkan-zero-size-allocation
  }
}

template <class F>
size_t apply(F f, size_t n) { return f(n); }

inline void instantiations(const Floats& v) {
  ALLOCATE(apply([](size_t n) { return n + 1; }, v.size()));
  ALLOCATE(apply([](size_t n) { return n; }, v.size()));  // expect: vulkan-zero-size-allocation
}

#define BOTH(first, second)                          \
  const auto first = [](size_t n) { return n + 1; }; \
  const auto second = [](size_t n) { return n; }

inline void from_a_macro(const Floats& v) {
  BOTH(padded, plain);
  ALLOCATE(padded(v.size()));
  ALLOCATE(plain(v.size()));  // expect: vulkan-zero-size-allocation
}

struct Defaults {
  size_t (*padded)(size_t) = [](size_t n) { return n + 1; };
  size_t (*plain)(size_t) = [](size_t n) { return n; };
};

void default_members(const Floats& v) {
  const Defaults d;
  ALLOCATE(d.padded(v.size()));
  ALLOCATE(d.plain(v.size()));  // expect: vulkan-zero-size-allocation
}

struct A {
  int field;
};
struct B {
  int field;
};
inline size_t bytes(int A::*, size_t n) { return n + 1; }
inline size_t bytes(int B::*, size_t n) { return n; }

void member_pointers(const Floats& v) {
  ALLOCATE(bytes(&A::field, v.size()));
  ALLOCATE(bytes(&B::field, v.size()));  // expect: vulkan-zero-size-allocation
}

struct Unnamed {
  struct {
    size_t bytes(size_t n) const { return n + 1; }
  } padded;
  struct {
    size_t bytes(size_t n) const { return n; }
  } plain;
};

void unnamed_classes(const Unnamed& u, const Floats& v) {
  ALLOCATE(u.padded.bytes(v.size()));
  ALLOCATE(u.plain.bytes(v.size()));  // expect: vulkan-zero-size-allocation
}
