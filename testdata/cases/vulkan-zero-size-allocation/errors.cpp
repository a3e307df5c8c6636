// Guards whose verdict travels in a value that is made out of sight.
#include "allocate.h"

#include <functional>
#include <map>
#include <string>
#include <system_error>
#include <variant>

struct Status {
  int code;
  bool ok() const { return code == 0; }
};
Status invalid(const char* why);
Status fine();
int fail(const char* why);
bool is_ready();
bool fits_in_pool();
void post(std::function<void()> task);

static Status prepare(const Floats& v) { return v.empty() ? invalid("empty") : fine(); }
static int at_least_four(const Floats& v) { return v.size() < 4 ? fail("short") : 0; }
static std::error_code code(const Floats& v) {
  if (v.empty()) return std::make_error_code(std::errc::invalid_argument);
  return {};
}
static std::string reason(const Floats& v) {
  if (v.empty()) return "empty";
  return "";
}
static std::variant<int, std::string> either(const Floats& v) {
  if (v.empty()) return "empty";
  return 1;
}

void by_status(const Floats& v) {
  if (prepare(v).ok()) ALLOCATE(v.size());
}
void by_number(const Floats& v) {
  if (!at_least_four(v)) ALLOCATE(v.size());
}
void by_code(const Floats& v) {
  if (!code(v)) ALLOCATE(v.size());
}
void by_text(const Floats& v) {
  if (reason(v).empty()) ALLOCATE(v.size());
}
void by_variant(const Floats& v) {
  if (either(v).index() == 0) ALLOCATE(v.size());
}
void by_lookup(const std::map<int, int>& m) {
  if (m.count(1)) ALLOCATE(m.size());
}

void ignored(const Floats& v) {
  prepare(v);
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

void about_something_else(const Floats& v, const Floats& w) {
  if (!is_ready() || !prepare(w).ok()) return;
  ALLOCATE(v.size());                                          // expect: vulkan-zero-size-allocation
  if (v.size() < 1024 && !fits_in_pool()) ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}

static void guarded_task(const Floats& v) { ALLOCATE(v.size()); }
static void task(size_t bytes) { ALLOCATE(bytes); }  // expect: vulkan-zero-size-allocation
void bound(const Floats& v) {
  post(std::bind(task, v.size()));
  if (!v.empty()) post(std::bind(guarded_task, v));
}

void checked_product(const Floats& v) {
  size_t bytes;
  if (__builtin_mul_overflow(v.size(), 4, &bytes)) return;
  ALLOCATE(bytes);  // expect: vulkan-zero-size-allocation
}

void guarded_on_request(const Floats& v) {
  if (is_ready() && v.empty()) return;
  ALLOCATE(v.size());  // expect: vulkan-zero-size-allocation
}
