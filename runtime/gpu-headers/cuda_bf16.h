#pragma once

#include "backend-tidy/Reals.h"

__STAND_IN_REALS(bfloat16, __nv_bfloat16, __nv_bfloat162, __nv_bfloat16_raw,
                 __nv_bfloat162_raw)
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
