#pragma once

#include "../backend-tidy/Reals.h"

__STAND_IN_REALS(bfloat16, __hip_bfloat16, __hip_bfloat162, __hip_bfloat16_raw,
                 __hip_bfloat162_raw)
