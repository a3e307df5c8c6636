// What a kernel can use without an #include.
#pragma once

#include "Language.h"

#if defined(__CUDA__) || defined(__HIP__)
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <type_traits>

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;

#ifdef __HIP__ // For CUDA, Clang has it built in.
void __syncthreads();
#endif
int __syncthreads_and(int);
int __syncthreads_or(int);
int __syncthreads_count(int);
void __syncwarp(unsigned = ~0U);
void __threadfence();
void __threadfence_block();
void __threadfence_system();
void __nanosleep(unsigned);
[[noreturn]] void __trap();
long long clock64();

unsigned __activemask();
unsigned __ballot_sync(unsigned, int);
unsigned long long __ballot(int);
int __all_sync(unsigned, int);
int __any_sync(unsigned, int);
int __all(int);
int __any(int);
template <class T> unsigned __match_any_sync(unsigned, T);
#define __STAND_IN_SHUFFLE(Name)                                               \
  template <class T, class Lane> T Name(T, Lane, int = 32);                    \
  template <class Mask, class T, class Lane>                                   \
  T Name##_sync(Mask, T, Lane, int = 32);
__STAND_IN_SHUFFLE(__shfl)
__STAND_IN_SHUFFLE(__shfl_up)
__STAND_IN_SHUFFLE(__shfl_down)
__STAND_IN_SHUFFLE(__shfl_xor)
#undef __STAND_IN_SHUFFLE

// A project's own overloads, for older devices, come before these.
#define __STAND_IN_ATOMIC(Name)                                                \
  template <class T, class... Operands> T Name(T *, Operands...);
__STAND_IN_ATOMIC(atomicAdd)
__STAND_IN_ATOMIC(atomicAdd_block)
__STAND_IN_ATOMIC(atomicAdd_system)
__STAND_IN_ATOMIC(atomicSub)
__STAND_IN_ATOMIC(atomicExch)
__STAND_IN_ATOMIC(atomicMin)
__STAND_IN_ATOMIC(atomicMax)
__STAND_IN_ATOMIC(atomicInc)
__STAND_IN_ATOMIC(atomicDec)
__STAND_IN_ATOMIC(atomicAnd)
__STAND_IN_ATOMIC(atomicOr)
__STAND_IN_ATOMIC(atomicXor)
__STAND_IN_ATOMIC(atomicCAS)
#undef __STAND_IN_ATOMIC

template <class T> T __ldg(const T *);
template <class T> T __ldca(const T *);
template <class T> T __ldcg(const T *);
template <class T> T __ldcs(const T *);
template <class T> void __stcg(T *, T);
template <class T> void __stcs(T *, T);
size_t __cvta_generic_to_shared(const void *);

#define __STAND_IN_EXTREMA(Result, Left, Right)                                \
  Result min(Left, Right);                                                     \
  Result max(Left, Right);
#define __STAND_IN_MIXED_EXTREMA(Wide, Narrow)                                 \
  __STAND_IN_EXTREMA(Wide, Wide, Wide)                                         \
  __STAND_IN_EXTREMA(Wide, Wide, Narrow)                                       \
  __STAND_IN_EXTREMA(Wide, Narrow, Wide)                                       \
  __STAND_IN_EXTREMA(Narrow, Narrow, Narrow)
__STAND_IN_MIXED_EXTREMA(unsigned, int)
__STAND_IN_MIXED_EXTREMA(unsigned long, long)
__STAND_IN_MIXED_EXTREMA(unsigned long long, long long)
__STAND_IN_MIXED_EXTREMA(double, float)
#undef __STAND_IN_MIXED_EXTREMA
#undef __STAND_IN_EXTREMA

int __clz(int), __clzll(long long), __ffs(int), __ffsll(long long);
int __popc(unsigned), __popcll(unsigned long long);
int __mul24(int, int), __mulhi(int, int), __dp4a(int, int, int);
unsigned __brev(unsigned), __byte_perm(unsigned, unsigned, unsigned);
unsigned __umul24(unsigned, unsigned), __umulhi(unsigned, unsigned);
unsigned __funnelshift_l(unsigned, unsigned, unsigned);
unsigned __funnelshift_r(unsigned, unsigned, unsigned);
unsigned long long __umul64hi(unsigned long long, unsigned long long);

int __float_as_int(float), __double2hiint(double), __double2loint(double);
unsigned __float_as_uint(float);
float __int_as_float(int), __uint_as_float(unsigned);
long long __double_as_longlong(double);
double __longlong_as_double(long long), __hiloint2double(int, int);

#define __STAND_IN_ROUNDED(Result, Name, ...)                                  \
  Result Name##_rn(__VA_ARGS__), Name##_rz(__VA_ARGS__),                       \
      Name##_ru(__VA_ARGS__), Name##_rd(__VA_ARGS__);
__STAND_IN_ROUNDED(int, __float2int, float)
__STAND_IN_ROUNDED(unsigned, __float2uint, float)
__STAND_IN_ROUNDED(long long, __float2ll, float)
__STAND_IN_ROUNDED(int, __double2int, double)
__STAND_IN_ROUNDED(float, __double2float, double)
__STAND_IN_ROUNDED(float, __int2float, int)
__STAND_IN_ROUNDED(float, __uint2float, unsigned)
__STAND_IN_ROUNDED(float, __frcp, float)
__STAND_IN_ROUNDED(float, __fsqrt, float)
__STAND_IN_ROUNDED(float, __frsqrt, float)
__STAND_IN_ROUNDED(float, __fadd, float, float)
__STAND_IN_ROUNDED(float, __fsub, float, float)
__STAND_IN_ROUNDED(float, __fmul, float, float)
__STAND_IN_ROUNDED(float, __fdiv, float, float)
__STAND_IN_ROUNDED(float, __fmaf, float, float, float)
#undef __STAND_IN_ROUNDED

// The C library declares __expf and its like already.
float __fdividef(float, float), fdividef(float, float), __saturatef(float);
float rsqrtf(float), rsqrt(float), rcbrtf(float), erfinvf(float);
float normcdff(float), sinpif(float), cospif(float),
    norm3df(float, float, float);
double rsqrt(double), erfinv(double), normcdf(double), sinpi(double),
    cospi(double);
#endif
