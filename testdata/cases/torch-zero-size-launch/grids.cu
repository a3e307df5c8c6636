#include <ATen/ATen.h>
#include <ATen/Dispatch.h>

#include <algorithm>

cudaStream_t stream();

template <class T> __global__ void twice(T* values, int64_t count, int64_t columns) {
  const int64_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count && i % columns != 0) values[i] *= 2;
}

static int groups_for(int64_t count) { return std::min<int64_t>((count + 127) / 128, 4096); }

void through_a_dispatch(const at::Tensor& t) {
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "twice", [&] {
    twice<<<groups_for(t.numel()), 128, 0, stream()>>>(t.data_ptr<scalar_t>(), t.numel(), 1);  // expect: torch-zero-size-launch
  });
}

void on_another_axis(const at::Tensor& t) {
  if (t.size(0) == 0) return;
  dim3 grid;
  grid.x = t.size(0);
  grid.y = t.size(1);
  twice<<<grid, 32, 0, stream()>>>(t.data_ptr<float>(), t.numel(), 1);  // expect: torch-zero-size-launch
}

void in_the_block(const at::Tensor& t) {
  twice<<<1, dim3(t.size(1), 2), 0, stream()>>>(t.data_ptr<float>(), t.numel(), 1);  // expect: torch-zero-size-launch
}

void returns_early(const at::Tensor& t) {
  if (t.numel() == 0) return;
  twice<<<dim3(t.size(0), t.size(1)), 32, 0, stream()>>>(t.data_ptr<float>(), t.numel(), 1);
}

// The kernel's own division does not trap, and no thread gets to it.
void has_a_spare_group(const at::Tensor& t) {
  twice<<<t.numel() / 128 + 1, 128, 0, stream()>>>(t.data_ptr<float>(), t.numel(), t.size(1));
}

void is_given_its_grid(const at::Tensor& t, int groups) {
  twice<<<groups, 128, 0, stream()>>>(t.data_ptr<float>(), t.numel(), 1);
}
