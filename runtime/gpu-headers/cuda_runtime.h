#pragma once

#if defined(__CUDA__) && !defined(__CUDACC__)
#define __CUDACC__ 1
#endif

#include "cuda_runtime_api.h"

#include "backend-tidy/Device.h"
