#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/ceil_div.h>

#include <algorithm>

void use(int64_t);

static int64_t share(int64_t work, int64_t workers) {
  return work / workers;  // expect: torch-zero-size-divisor
}
int64_t in_a_callee(const at::Tensor& batch) { return share(1024, batch.size(0)); }

int64_t remainder(const at::Tensor& ring, int64_t step) {
  return step % ring.numel();  // expect: torch-zero-size-divisor
}

int64_t in_a_library(const at::Tensor& t) {
  return at::ceil_div<int64_t>(100, t.size(1));  // expect: torch-zero-size-divisor
}

int64_t tests_another_axis(const at::Tensor& t) {
  if (t.size(0) == 0) return 0;
  return t.numel() / (t.size(0) * t.size(1));  // expect: torch-zero-size-divisor
}

int64_t tests_the_elements(const at::Tensor& t, int64_t axis) {
  if (t.numel() == 0) return 0;
  int64_t before = 1;
  for (int64_t i = 0; i < axis; ++i) before *= t.size(i);
  return t.numel() / (before * t.size(axis));
}

int64_t clamps(const at::Tensor& t) { return 1024 / std::max<int64_t>(t.size(0), 1); }

void in_a_loop_over_it(const at::Tensor& t) {
  for (int64_t i = 0; i < t.numel(); ++i) use(i / t.size(1));
}

void in_a_parallel_loop_over_it(const at::Tensor& t) {
  const int64_t columns = t.size(1);
  at::parallel_for(0, t.size(0) * columns, 1, [&](int64_t first, int64_t) { use(first / columns); });
}

int64_t by_a_number(const at::Tensor& t, int64_t groups) { return t.size(1) / groups; }

double of_reals(const at::Tensor& t) { return 1.0 / t.numel(); }

void register_stub(int64_t (*)(const at::Tensor&));
static int64_t behind_a_stub(const at::Tensor& checked) { return 64 / checked.numel(); }
void set_up() { register_stub(&behind_a_stub); }
