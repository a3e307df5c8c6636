#pragma once

#include "backend-tidy/Reals.h"

__STAND_IN_REALS(half, __half, __half2, __half_raw, __half2_raw)
typedef __half half;
typedef __half2 half2;
