#include <ATen/DeviceGuard.h>
#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

__global__ void touch(float* values) { *values = 0; }

static void launch_on(cudaStream_t stream, float* values) {
  touch<<<1, 1, 0, stream>>>(values);  // expect: torch-launch-context
}
void passes_no_stream(const at::Tensor& t) {
  const c10::cuda::CUDAGuard guard(t.device());
  launch_on(nullptr, t.data_ptr<float>());
}

void guard_has_died(const at::Tensor& t) {
  { const c10::cuda::CUDAGuard guard(t.device()); }
  touch<<<1, 1, 0, c10::cuda::getCurrentCUDAStream()>>>(t.data_ptr<float>());  // expect: torch-launch-context
}

void guard_comes_late(const at::Tensor& t) {
  touch<<<1, 1, 0, c10::cuda::getCurrentCUDAStream()>>>(t.data_ptr<float>());  // expect: torch-launch-context
  const c10::cuda::CUDAGuard guard(t.device());
  touch<<<1, 1, 0, c10::cuda::getCurrentCUDAStream()>>>(t.data_ptr<float>());
}

static void launch(const at::Tensor& t) { touch<<<1, 1, 0, c10::cuda::getCurrentCUDAStream()>>>(t.data_ptr<float>()); }
void caller_has_a_guard(const at::Tensor& t) {
  const at::OptionalDeviceGuard guard(at::device_of(t));
  launch(t);
}

void sets_the_device(const at::Tensor& t) {
  cudaSetDevice(t.get_device());
  launch(t);
}

void is_no_kernel(const at::Tensor& t) { launch(t); }

void uses_no_tensor(float* values) { touch<<<1, 1>>>(values); }

TORCH_LIBRARY_IMPL(contexts, CUDA, m) {
  m.impl("passes_no_stream", passes_no_stream);
  m.impl("guard_has_died", guard_has_died);
  m.impl("guard_comes_late", guard_comes_late);
  m.impl("caller_has_a_guard", caller_has_a_guard);
  m.impl("sets_the_device", sets_the_device);
}
