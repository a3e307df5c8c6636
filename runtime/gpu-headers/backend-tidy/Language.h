// The keywords and the vector types of CUDA and HIP.
#pragma once

#include <stddef.h>

#if defined(__CUDA__) || defined(__HIP__)
// Only the host's side is read, so every function counts as one for both sides.
// Kernels can then call the C library, of which an SDK has copies of its own.
#pragma clang force_cuda_host_device begin
#include <stdlib.h>
#if __has_include(<bits/exception.h>)
#include <bits/exception.h>
#endif
// The exception is <new>, whose operators Clang overloads by their side.
#pragma clang force_cuda_host_device end
#define __device__ __attribute__((device))
#include <new>
#undef __device__
#pragma clang force_cuda_host_device begin
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#else
#define __global__
#define __shared__
#endif
#define __host__
#define __device__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __forceinline__ inline
#define __align__(Bytes) __attribute__((aligned(Bytes)))
#define __builtin_align__(Bytes) __align__(Bytes)

#define __STAND_IN_VECTOR(Name, Bytes, Fields, ...)                            \
  typedef struct __align__(Bytes > 16 ? 16 : Bytes) Name Fields Name;          \
  Name make_##Name(__VA_ARGS__);
#define __STAND_IN_VECTORS(Name, T)                                            \
  __STAND_IN_VECTOR(Name##1, sizeof(T), { T x; }, T)                           \
  __STAND_IN_VECTOR(                                                           \
      Name##2, 2 * sizeof(T),                                                  \
      {                                                                        \
        T x;                                                                   \
        T y;                                                                   \
      },                                                                       \
      T, T)                                                                    \
  __STAND_IN_VECTOR(                                                           \
      Name##3, sizeof(T),                                                      \
      {                                                                        \
        T x;                                                                   \
        T y;                                                                   \
        T z;                                                                   \
      },                                                                       \
      T, T, T)                                                                 \
  __STAND_IN_VECTOR(                                                           \
      Name##4, 4 * sizeof(T),                                                  \
      {                                                                        \
        T x;                                                                   \
        T y;                                                                   \
        T z;                                                                   \
        T w;                                                                   \
      },                                                                       \
      T, T, T, T)
__STAND_IN_VECTORS(char, signed char)
__STAND_IN_VECTORS(uchar, unsigned char)
__STAND_IN_VECTORS(short, short)
__STAND_IN_VECTORS(ushort, unsigned short)
__STAND_IN_VECTORS(int, int)
__STAND_IN_VECTORS(uint, unsigned)
__STAND_IN_VECTORS(long, long)
__STAND_IN_VECTORS(ulong, unsigned long)
__STAND_IN_VECTORS(longlong, long long)
__STAND_IN_VECTORS(ulonglong, unsigned long long)
__STAND_IN_VECTORS(float, float)
__STAND_IN_VECTORS(double, double)
#undef __STAND_IN_VECTORS
#undef __STAND_IN_VECTOR

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  constexpr dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1)
      : x(X), y(Y), z(Z) {}
  constexpr dim3(uint3 All) : x(All.x), y(All.y), z(All.z) {}
  operator uint3() const;
#endif
} dim3;
