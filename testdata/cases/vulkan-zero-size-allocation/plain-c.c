/* The C API from C, through a loader's function pointers. */
#include <string.h>
#include <vulkan/vulkan.h>

struct device {
  VkDevice handle;
  PFN_vkCreateBuffer create_buffer;
};

static VkResult create(struct device* d, VkDeviceSize bytes, VkBuffer* out) {
  return d->create_buffer(d->handle, &(VkBufferCreateInfo){VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes}, NULL, out);  // expect: vulkan-zero-size-allocation
}

void counted(struct device* d, const int* visible, int n, VkBuffer* out) {
  unsigned count = 0;
  for (int i = 0; i < n; i++) count += visible[i] != 0;
  create(d, count * sizeof(float), out);
}

int cleans_up(VkDevice device, const int* visible, int n, VkBuffer* out) {
  VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
  for (int i = 0; i < n; i++)
    if (visible[i]) info.size += 4;
  if (!info.size) goto done;
  vkCreateBuffer(device, &info, NULL, out);
done:
  return 0;
}

void unset(VkDevice device, VkImage* out) {
  VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, .extent.width = 4, .extent.height = 4, .mipLevels = 1, .arrayLayers = 1};
  vkCreateImage(device, &info, NULL, out);  // expect: vulkan-zero-size-allocation
  info.extent.depth = 1;
  vkCreateImage(device, &info, NULL, out);
}

struct allocator {
  void (*allocate)(VkDevice, size_t, VkDeviceMemory*);
};

static void allocate(VkDevice device, size_t size, VkDeviceMemory* out) {
  VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO};
  info.allocationSize = size;
  vkAllocateMemory(device, &info, NULL, out);  // expect: vulkan-zero-size-allocation
}

const struct allocator exported = {.allocate = allocate};
