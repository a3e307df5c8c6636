// Stands in for the header of HIP's SDK, as each of the files beside it does.
#pragma once

#define GPU(Name) hip##Name
#define GPU_STREAM ihipStream_t
#define GPU_EVENT ihipEvent_t
#define GPU_PUSH_CONFIGURATION __hipPushCallConfiguration
#include "../backend-tidy/Runtime.h"

typedef enum hipDeviceAttribute_t {
  hipDeviceAttributeMaxThreadsPerBlock = 56,
  hipDeviceAttributeMultiprocessorCount = 63,
  hipDeviceAttributeMaxSharedMemoryPerBlock = 74,
  hipDeviceAttributeWarpSize = 87,
} hipDeviceAttribute_t;
