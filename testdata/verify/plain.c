#include "create.h"

#include <stddef.h>

struct context {
  VkDevice device;
  int alignment;
};

static void allocate(struct context* context, size_t size) {
  CREATE(context->device, size * context->alignment);  // expect: vulkan-zero-size-allocation, confirmed
}

struct backend {
  void (*allocate)(struct context*, size_t);
};
const struct backend vulkan_backend = {allocate};
