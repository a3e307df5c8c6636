#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

#define __STAND_IN_FP8(Name)                                                   \
  struct Name {                                                                \
    Name() = default;                                                          \
    template <class T> explicit Name(T);                                       \
    template <class T> explicit operator T() const;                            \
    __nv_fp8_storage_t __x;                                                    \
  };
__STAND_IN_FP8(__nv_fp8_e4m3)
__STAND_IN_FP8(__nv_fp8_e5m2)
__STAND_IN_FP8(__nv_fp8x2_e4m3)
__STAND_IN_FP8(__nv_fp8x2_e5m2)
__STAND_IN_FP8(__nv_fp8x4_e4m3)
__STAND_IN_FP8(__nv_fp8x4_e5m2)
#undef __STAND_IN_FP8

__nv_fp8_storage_t __nv_cvt_float_to_fp8(float, __nv_saturation_t,
                                         __nv_fp8_interpretation_t);
__half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t,
                                   __nv_fp8_interpretation_t);
