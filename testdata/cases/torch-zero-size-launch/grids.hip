#include <ATen/core/Tensor.h>
#include <hip/hip_runtime.h>

hipStream_t stream();
__global__ void touch(float* values) { values[blockIdx.x] = 0; }

void with_the_macro(const at::Tensor& t) {
  hipLaunchKernelGGL(touch, dim3(t.numel()), dim3(1), 0, stream(), t.data_ptr<float>());  // expect: torch-zero-size-launch
}

void with_brackets(const at::Tensor& t) {
  touch<<<t.numel(), 1, 0, stream()>>>(t.data_ptr<float>());  // expect: torch-zero-size-launch
}

void skips_it(const at::Tensor& t) {
  if (t.numel() > 0) touch<<<t.numel(), 1, 0, stream()>>>(t.data_ptr<float>());
}
