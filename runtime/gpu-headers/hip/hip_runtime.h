#pragma once

#include "hip_runtime_api.h"

#include "../backend-tidy/Device.h"

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(Kernel, Grid, Block, Bytes, Stream, ...)            \
  Kernel<<<Grid, Block, Bytes, Stream>>>(__VA_ARGS__)
