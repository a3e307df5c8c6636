// Ways to stop that no attribute announces.
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "allocate.h"

struct Need {
  Need(bool ok) : ok(ok) {}
  ~Need() noexcept(false) {
    if (!ok) throw 1;
  }
  Need& operator<<(const char*) { return *this; }
  bool ok;
};

struct Log {
  Log(int severity) : severity(severity) {}
  ~Log() {
    if (severity == 3) abort();
  }
  Log& operator<<(const char*) { return *this; }
  int severity;
};

struct FatalLog {
  FatalLog(const char*, int);
  ~FatalLog() noexcept(false);
  FatalLog& operator<<(const char*);
};

void throw_if_failed(int);

void throwing_destructor(const Floats& v) {
  Need(!v.empty()) << "empty";
  ALLOCATE(v.size());
}

void aborting_destructor(const Floats& v) {
  if (v.empty()) Log(3) << "empty";
  ALLOCATE(v.size());
}

void destructor_out_of_sight(const Floats& v) {
  if (v.empty()) FatalLog("a", 1) << "empty";
  ALLOCATE(v.size());
}

void die(const char*);
void dies(const Floats& v) {
  if (v.empty()) die("empty");
  ALLOCATE(v.size());
}

void fatal_error(const char*);
void named_fatal(const Floats& v) {
  if (v.empty()) fatal_error("empty");
  ALLOCATE(v.size());
}

void debug_trap(const Floats& v) {
  if (v.empty()) __builtin_debugtrap();
  ALLOCATE(v.size());
}

void breaks_in_assembly(const Floats& v) {
  if (v.empty()) __asm__ __volatile__("int $3\n\t");
  ALLOCATE(v.size());
}

void other_assembly(const Floats& v) {
  if (v.empty()) asm volatile("nop");
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void writes_to_null(const Floats& v) {
  if (v.empty()) *(volatile int*)0 = 1;
  ALLOCATE(v.size());
}

void warn(const char*);
void only_warns(const Floats& v) {
  if (v.empty()) warn("empty");
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void only_logs(const Floats& v) {
  if (v.empty()) Log(1) << "empty";
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void signalled(const Floats& v) {
  if (v.empty()) raise(SIGABRT);
  ALLOCATE(v.size());
}

void checks_something_else(const Floats& v, int status) {
  throw_if_failed(status);
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}
