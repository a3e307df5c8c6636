// Declares a 16-bit floating-point type, a pair of them, and their intrinsics.
#pragma once

#include "Language.h"

#define __STAND_IN_ARITHMETIC(T, Suffix)                                       \
  T __hadd##Suffix(T, T), __hsub##Suffix(T, T), __hmul##Suffix(T, T),          \
      __hmax##Suffix(T, T), __hmin##Suffix(T, T), __hneg##Suffix(T),           \
      __habs##Suffix(T), __hfma##Suffix(T, T, T), __hadd##Suffix##_rn(T, T),   \
      __hmul##Suffix##_rn(T, T);

// PyTorch's builds turn the operators of these types off, so each expression
// here goes through float.
#define __STAND_IN_REALS(Name, One, Pair, OneRaw, PairRaw)                     \
  struct OneRaw {                                                              \
    unsigned short x;                                                          \
  };                                                                           \
  struct PairRaw {                                                             \
    unsigned short x, y;                                                       \
  };                                                                           \
  struct One {                                                                 \
    One() = default;                                                           \
    One(const OneRaw &);                                                       \
    One(float);                                                                \
    operator float() const;                                                    \
    operator OneRaw() const;                                                   \
    One &operator+=(float), &operator-=(float), &operator*=(float),            \
        &operator/=(float);                                                    \
    unsigned short __x;                                                        \
  };                                                                           \
  struct __align__(4) Pair {                                                   \
    Pair() = default;                                                          \
    Pair(const PairRaw &);                                                     \
    Pair(const One &, const One &);                                            \
    operator PairRaw() const;                                                  \
    Pair &operator+=(const Pair &), &operator*=(const Pair &);                 \
    One x, y;                                                                  \
  };                                                                           \
  __STAND_IN_ARITHMETIC(One, )                                                 \
  __STAND_IN_ARITHMETIC(Pair, 2)                                               \
  One __hdiv(One, One), hexp(One), hlog(One), hsqrt(One), hrsqrt(One);         \
  Pair __h2div(Pair, Pair), h2exp(Pair);                                       \
  bool __heq(One, One), __hne(One, One), __hlt(One, One), __hle(One, One),     \
      __hgt(One, One), __hge(One, One), __hisnan(One), __hisinf(One);          \
  One __float2##Name(float), __float2##Name##_rn(float),                       \
      __float2##Name##_rz(float), __double2##Name(double),                     \
      __int2##Name##_rn(int), __int2##Name##_rz(int),                          \
      __uint2##Name##_rn(unsigned), __ushort_as_##Name(unsigned short),        \
      __short_as_##Name(short), __low2##Name(Pair), __high2##Name(Pair);       \
  float __##Name##2float(One), __low2float(Pair), __high2float(Pair);          \
  float2 __##Name##22float2(Pair);                                             \
  Pair __float22##Name##2_rn(float2), __floats2##Name##2_rn(float, float),     \
      __float2##Name##2_rn(float), __##Name##2##Name##2(One),                  \
      __halves2##Name##2(One, One), make_##Name##2(One, One);                  \
  int __##Name##2int_rn(One), __##Name##2int_rz(One);                          \
  unsigned short __##Name##_as_ushort(One);                                    \
  short __##Name##_as_short(One);
