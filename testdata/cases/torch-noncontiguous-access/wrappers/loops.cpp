#include <ATen/core/Tensor.h>

static double last(const float* values, int64_t count) { return values[count - 1]; }

double wrapped(const at::Tensor& t) { return last(t.data_ptr<float>(), t.numel()); }

double half_wrapped(const at::Tensor& a, const at::Tensor& b) {
  return last(a.data_ptr<float>(), a.numel()) +
         last(b.data_ptr<float>(), b.numel());  // expect: torch-noncontiguous-access
}

double only_a_test_wraps(const at::Tensor& t) {
  return last(t.data_ptr<float>(), t.numel());  // expect: torch-noncontiguous-access
}
