#include <ATen/ATen.h>

#include <vector>

std::vector<int64_t> output_shape(const at::Tensor&);

at::Tensor of_a_result(const at::Tensor& t) {
  const at::IntArrayRef shape = output_shape(t);  // expect: torch-dangling-array-ref
  return at::empty(shape.slice(1));
}

int64_t of_a_temporary_tensor(const at::Tensor& t) {
  const auto sizes = t.transpose(0, 1).sizes();  // expect: torch-dangling-array-ref
  return sizes[0];
}

at::IntArrayRef returned(const at::Tensor& t) {
  const at::DimVector shape(t.sizes());
  return shape;  // expect: torch-dangling-array-ref
}

at::Tensor of_one_arm(const at::Tensor& t, at::IntArrayRef given) {
  const at::IntArrayRef shape = given.empty() ? at::IntArrayRef({t.numel(), 1}) : given;  // expect: torch-dangling-array-ref
  return t.reshape(shape);
}

int64_t in_a_loop(const at::Tensor& t) {
  at::IntArrayRef axes = t.dim() - 1;  // expect: torch-dangling-array-ref
  int64_t sum = 0;
  for (const int64_t axis : axes)
    sum += axis;
  return sum;
}

at::Tensor of_tensors(const at::Tensor& a, const at::Tensor& b) {
  const at::TensorList both = {a, b};  // expect: torch-dangling-array-ref
  return at::cat(both);
}

at::Tensor owner_lives(const at::Tensor& t, at::IntArrayRef shape) {
  std::vector<int64_t> square;
  if (shape.size() == 1) {
    square.assign(2, shape[0]);
    shape = square;
  }
  const auto& extended = output_shape(t);
  const at::IntArrayRef other = extended;
  return t.reshape(shape).expand(other);
}

at::IntArrayRef of_the_callers(const at::Tensor& t, const std::vector<int64_t>& given) {
  static const std::vector<int64_t> usual{1, 1};
  if (t.defined())
    return t.sizes();
  return given.empty() ? usual : given;
}

int64_t copied_at_once(const at::Tensor& t) {
  const std::vector<int64_t> sizes = t.contiguous().sizes().vec();
  const at::IntArrayRef dead = output_shape(t);
  return sizes[0] + dead.size();
}

int64_t buffer_moves_on(std::vector<int64_t>& kept) {
  at::IntArrayRef view;
  {
    std::vector<int64_t> sizes{2, 3};
    view = sizes;
    kept = std::move(sizes);
  }
  return view[0];
}

void take_optional(c10::optional<at::IntArrayRef>);
void in_an_optional(const at::Tensor& t) {
  const c10::optional<at::IntArrayRef> sizes = t.sizes().vec();  // expect: torch-dangling-array-ref
  take_optional(sizes);
}
bool optional_is_only_tested(const at::Tensor& t) {
  const c10::optional<at::IntArrayRef> sizes = t.sizes().vec();
  const c10::optional<at::IntArrayRef> living = t.sizes();
  take_optional(living);
  return sizes ? sizes.has_value() : false;
}
