#include <ATen/core/Tensor.h>
#include <torch/library.h>

double wrapped(const at::Tensor&);
double half_wrapped(const at::Tensor&, const at::Tensor&);
double only_a_test_wraps(const at::Tensor&);

TORCH_LIBRARY(loops, m) {
  m.def("wrapped", wrapped);
  m.def("half_wrapped", half_wrapped);
  m.def("only_a_test_wraps", only_a_test_wraps);
}
