// A zero does not outlast code that may write over it.
#include <sys/ioctl.h>

#include <cstdarg>
#include <cstdint>
#include <cstdio>

#include "allocate.h"

void get(int, ...);
bool accepts(int, ...);
void submit(uintptr_t);
struct Request {
  size_t* out;
};
void run(const Request*);
void fill(int k, ...) {
  va_list a;
  va_start(a, k);
  *va_arg(a, size_t*) = 4;
  va_end(a);
}

void scanned(const char* s) {
  size_t n = 0;
  sscanf(s, "%zu", &n);
  ALLOCATE(n);
}

void variadic_out_of_sight() {
  size_t n = 0;
  get(1, &n);
  ALLOCATE(n);
}

void variadic_in_sight() {
  size_t n = 0;
  fill(1, &n);
  ALLOCATE(n);
}

void device_query(int fd) {
  struct {
    size_t n;
  } q{};
  ioctl(fd, 1, &q);
  ALLOCATE(q.n);
}

void variadic_guard(const Floats& v) {
  if (accepts(1, v.size())) ALLOCATE(v.size());
}

void atomic_builtin() {
  size_t n = 0;
  __atomic_fetch_add(&n, 4, __ATOMIC_RELAXED);
  ALLOCATE(n);
}

void fields_as_array() {
  VkExtent3D e{};
  uint32_t* p = &e.width;
  p[0] = p[1] = p[2] = 4;
  ALLOCATE(e.height);
}

void address_as_integer() {
  size_t n = 0;
  submit((uintptr_t)&n);
  ALLOCATE(n);
}

void through_a_constant() {
  size_t n = 0;
  Request c{&n};
  run(&c);
  ALLOCATE(n);
}

struct Sizes {
  size_t a = 0;
};
void pointer_to_member(size_t Sizes::* p) {
  Sizes m;
  m.*p = 4;
  ALLOCATE(m.a);
}

void assembly() {
  size_t n = 0;
  asm("" : "=r"(n));
  ALLOCATE(n);
}

void only_printed(Floats* v) {
  printf("%p", v);
  ALLOCATE(v->size());  // expect: vulkan-zero-size-allocation
}

Floats& global();
void same_singleton() {
  if (global().empty()) return;
  ALLOCATE(global().size());
}

void filled_singleton() {
  global().push_back(1);
  ALLOCATE(global().size());
}
