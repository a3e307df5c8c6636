#pragma once

#include "cuda_runtime_api.h"

typedef struct curandStateXORWOW {
  unsigned State[12];
} curandState, curandState_t;
typedef struct curandStatePhilox4_32_10 {
  unsigned State[16];
} curandStatePhilox4_32_10_t;

template <class State>
void curand_init(unsigned long long, unsigned long long, unsigned long long,
                 State *);
template <class State> unsigned curand(State *);
template <class State> uint4 curand4(State *);
template <class State> float curand_uniform(State *);
template <class State> float4 curand_uniform4(State *);
template <class State> double curand_uniform_double(State *);
template <class State> float curand_normal(State *);
template <class State> float4 curand_normal4(State *);
