// Stands in for the header of HIP's SDK, as each of the files beside it does.
#pragma once

#define __STAND_IN(Name) hip##Name
#define __STAND_IN_STREAM ihipStream_t
#define __STAND_IN_EVENT ihipEvent_t
#define __STAND_IN_PUSH_CONFIGURATION __hipPushCallConfiguration
#include "../backend-tidy/Runtime.h"

typedef enum hipDeviceAttribute_t {
  hipDeviceAttributeMaxThreadsPerBlock = 56,
  hipDeviceAttributeMultiprocessorCount = 63,
  hipDeviceAttributeMaxSharedMemoryPerBlock = 74,
  hipDeviceAttributeWarpSize = 87,
} hipDeviceAttribute_t;
