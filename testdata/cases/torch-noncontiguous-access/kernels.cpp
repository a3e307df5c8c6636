#include <ATen/ATen.h>
#include <ATen/Dispatch.h>
#include <ATen/Parallel.h>
#include <torch/library.h>

#include <algorithm>
#include <cstring>

template <class T>
static T total(const T* values, int64_t count) {
  T sum = 0;
  for (int64_t i = 0; i < count; ++i) sum += values[i];
  return sum;
}

double through_a_dispatch(const at::Tensor& t) {
  double result = 0;
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "total", [&] {
    result = total(t.data_ptr<scalar_t>(), t.numel());  // expect: torch-noncontiguous-access
  });
  return result;
}

struct Job {
  const float* values;
  int64_t count;
};
static float run(const Job& job) { return total(job.values, job.count); }
double through_a_struct(const at::Tensor& t) {
  return run({t.data_ptr<float>(), t.numel()});  // expect: torch-noncontiguous-access
}

void in_parallel(at::Tensor& t) {
  float* values = t.data_ptr<float>();  // expect: torch-noncontiguous-access
  at::parallel_for(0, t.numel(), 64, [&](int64_t first, int64_t last) { std::fill(values + first, values + last, 1.F); });
}

at::Tensor copied_as_bytes(const at::Tensor& t) {
  at::Tensor result = at::empty(t.sizes(), t.options());
  std::memcpy(result.data_ptr(), t.data_ptr(), t.nbytes());  // expect: torch-noncontiguous-access
  return result;
}

double of_an_optional(const c10::optional<at::Tensor>& weights) {
  if (!weights) return 0;
  return total(weights->data_ptr<float>(), weights->numel());  // expect: torch-noncontiguous-access
}

// This is no kernel, but its copy shows that it expects strides.
double beside_the_copy(const at::Tensor& t) {
  const auto packed = t.expect_contiguous();
  return total(t.data_ptr<float>(), packed->numel());  // expect: torch-noncontiguous-access
}

double from_the_storage(const at::Tensor& t) {
  return static_cast<const float*>(t.storage().data())[0];  // expect: torch-noncontiguous-access
}

double adds_the_offset(const at::Tensor& t) { return static_cast<const float*>(t.storage().data())[t.storage_offset()]; }

double is_no_kernel(const at::Tensor& t) { return total(t.data_ptr<float>(), t.numel()); }

double reassigns(at::Tensor t) {
  t = t.contiguous();
  return total(t.data_ptr<float>(), t.numel());
}

#define REQUIRE_PACKED(t) TORCH_CHECK((t).is_contiguous(), #t " has gaps")
double refuses(const at::Tensor& t) {
  REQUIRE_PACKED(t);
  return total(t.data_ptr<float>(), t.numel());
}

void validate(const at::Tensor&);
double checked_out_of_sight(const at::Tensor& t) {
  validate(t);
  return total(t.data_ptr<float>(), t.numel());
}

double with_an_accessor(const at::Tensor& t) {
  const auto values = t.accessor<float, 1>();
  return values[0] + values[1];
}

double with_strides(const at::Tensor& t) { return t.data_ptr<float>()[t.stride(0)]; }

double of_one_element(const at::Tensor& t) {
  TORCH_CHECK(t.numel() == 1);
  return total(t.data_ptr<float>(), t.numel());
}

double of_a_new_tensor(const at::Tensor& t) {
  const at::Tensor ones = at::ones(t.sizes());
  return total(ones.data_ptr<float>(), ones.numel());
}

double of_a_dense_likeness(const at::Tensor& t) {
  const at::Tensor ones = at::ones_like(t, at::MemoryFormat::Contiguous);
  return total(ones.data_ptr<float>(), ones.numel());
}

TORCH_LIBRARY(dense, m) {
  m.def("of_a_dense_likeness", of_a_dense_likeness);
  m.def("through_a_dispatch", through_a_dispatch);
  m.def("through_a_struct", through_a_struct);
  m.def("in_parallel(Tensor(a!) t) -> ()", in_parallel);
  m.def("copied_as_bytes", copied_as_bytes);
  m.def("of_an_optional", of_an_optional);
  m.def("adds_the_offset", adds_the_offset);
  m.def("reassigns", reassigns);
  m.def("refuses", refuses);
  m.def("checked_out_of_sight", checked_out_of_sight);
  m.def("with_an_accessor", with_an_accessor);
  m.def("with_strides", with_strides);
  m.def("of_one_element", of_one_element);
  m.def("of_a_new_tensor", of_a_new_tensor);
}
