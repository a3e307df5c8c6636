// Only the types that PyTorch's own headers name.
#pragma once

#include "cuda_runtime_api.h"

typedef struct cusparseContext *cusparseHandle_t;
typedef enum { CUSPARSE_STATUS_SUCCESS } cusparseStatus_t;
