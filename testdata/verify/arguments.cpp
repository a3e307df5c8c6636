// Each witness runs a kernel on two inputs that should give the same.
#include <ATen/ATen.h>
#include <torch/library.h>

double weighted_sum(const at::Tensor& t) {
  double sum = 0;
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "weighted_sum", [&] {
    const scalar_t* values = t.data_ptr<scalar_t>();  // expect: torch-noncontiguous-access, confirmed
    for (int64_t i = 0; i < t.numel(); ++i) sum += i * values[i];
  });
  return sum;
}

double first_of_the_storage(const at::Tensor& t) {
  return *static_cast<const float*>(t.storage().data());  // expect: torch-noncontiguous-access, confirmed
}

int64_t never_uses_what_it_reads(const at::Tensor& t) {
  const float* values = t.data_ptr<float>();  // expect: torch-noncontiguous-access, not-reproduced
  int64_t numbers = 0;
  for (int64_t i = 0; i < t.numel(); ++i) numbers += values[i] == values[i];
  return numbers;
}

void doubles(at::Tensor& out) {
  at::Tensor packed = out.contiguous();  // expect: torch-lost-output-write, confirmed
  packed.mul_(2);
}

void shrinks(const at::Tensor& t) {
  t.resize_({1});  // expect: torch-schema-mutation, confirmed
}

int64_t per_column(const at::Tensor& t) {
  TORCH_CHECK(t.dim() == 2);
  return 64 / t.size(1);  // expect: torch-zero-size-divisor, confirmed
}

TORCH_LIBRARY(arguments, m) {
  m.def("weighted_sum", weighted_sum);
  m.def("first_of_the_storage", first_of_the_storage);
  m.def("never_uses_what_it_reads", never_uses_what_it_reads);
  m.def("doubles(Tensor(a!) out) -> ()", doubles);
  m.def("shrinks(Tensor t) -> ()", shrinks);
}
