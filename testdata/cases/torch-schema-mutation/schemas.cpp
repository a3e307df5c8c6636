#include <ATen/ATen.h>
#include <torch/library.h>

#include <cstring>

static void wipe(const at::Tensor& t) {
  std::memset(t.data_ptr(), 0, t.nbytes());  // expect: torch-schema-mutation
}
at::Tensor in_a_callee(const at::Tensor& scratch) {
  TORCH_CHECK(scratch.is_contiguous());
  wipe(scratch);
  return scratch.clone();
}

void through_a_view(const at::Tensor& table, at::Tensor& log) {
  table.select(0, 0).zero_();  // expect: torch-schema-mutation
  log.add_(1);
}

void as_an_out(const at::Tensor& a, at::Tensor& sum) {
  at::add_out(sum, a, a);  // expect: torch-schema-mutation
}

at::Tensor resized(const at::Tensor& t) {
  t.resize_({4});  // expect: torch-schema-mutation
  return t.clone();
}

void of_an_optional(const c10::optional<at::Tensor>& state) {
  if (state) state->fill_(1);  // expect: torch-schema-mutation
}

extern "C" void vendor_gemm(void* left, void* result);
void must_be_an_output(const at::Tensor& left, const at::Tensor& output) {
  vendor_gemm(left.data_ptr(),
              output.data_ptr());  // expect: torch-schema-mutation
}

void declared_after_a_star(const at::Tensor& a, at::IntArrayRef, at::Tensor& out) { at::add_out(out, a, a); }

void declared_optional(const c10::optional<at::Tensor>& state) {
  if (state) state->fill_(1);
}

at::Tensor lends_to_a_library(const at::Tensor& left, const at::Tensor& output_size) {
  at::Tensor result = at::empty({1});
  vendor_gemm(left.data_ptr(), output_size.data_ptr());
  return result;
}

at::Tensor reshapes_a_view(const at::Tensor& t) { return t.view({-1}).unsqueeze_(0).clone(); }

at::Tensor writes_a_result(const at::Tensor& t) { return (t * 2).add_(1); }

void has_no_schema_here(const at::Tensor& t) { t.zero_(); }

TORCH_LIBRARY(mutation, m) {
  m.def("in_a_callee(Tensor scratch) -> Tensor");
  m.def("through_a_view(Tensor table, Tensor(a!) log) -> ()");
  m.def("as_an_out(Tensor a, Tensor sum) -> ()");
  m.def("resized(Tensor t) -> Tensor");
  m.def("of_an_optional(Tensor? state=None) -> ()");
  m.def("must_be_an_output(Tensor left, Tensor output) -> ()");
  m.def(
      "declared.out(Tensor a, int[2] pad=[0, 0], *, "
      "Tensor(a!) out) -> ()");
  m.def("declared_optional(Tensor!? state) -> ()");
  m.def("lends_to_a_library(Tensor left, Tensor output_size) -> Tensor");
  m.def("reshapes_a_view(Tensor t) -> Tensor");
  m.def("writes_a_result(Tensor t) -> Tensor");
}

TORCH_LIBRARY_IMPL(mutation, CPU, m) {
  m.impl("in_a_callee", in_a_callee);
  m.impl("through_a_view", TORCH_FN(through_a_view));
  m.impl("as_an_out", &as_an_out);
  m.impl("resized", resized);
  m.impl("of_an_optional", of_an_optional);
  m.impl("must_be_an_output", must_be_an_output);
  m.impl("declared.out", declared_after_a_star);
  m.impl("declared_optional", declared_optional);
  m.impl("lends_to_a_library", lends_to_a_library);
  m.impl("reshapes_a_view", reshapes_a_view);
  m.impl("writes_a_result", writes_a_result);
  m.impl("has_no_schema_here", has_no_schema_here);
}
