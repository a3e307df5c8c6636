#include "runtime/compute/DeviceState.h"
#include "runtime/compute/MemoryTypes.h"

#include <algorithm>
#include <cstring>

namespace backend_tidy::shim {

Buffer::Buffer(Device &On, size_t Bytes) : On(On), Bytes(Bytes) {
  VkDevice Owner = On.handle();
  // An empty buffer still has a handle to bind. The kernels go by bytes().
  VkBufferCreateInfo Info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
  Info.size = std::max(Bytes, sizeof(float));
  Info.usage =
      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  try {
    succeed(vkCreateBuffer(Owner, &Info, nullptr, &Handle), "vkCreateBuffer");
    VkMemoryRequirements Needs;
    vkGetBufferMemoryRequirements(Owner, Handle, &Needs);
    VkPhysicalDeviceMemoryProperties Types;
    vkGetPhysicalDeviceMemoryProperties(On.physical(), &Types);
    const VkMemoryAllocateInfo Allocation{
        VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, Needs.size,
        mappableType(Types, Needs.memoryTypeBits)};
    succeed(vkAllocateMemory(Owner, &Allocation, nullptr, &Memory),
            "vkAllocateMemory");
    succeed(vkBindBufferMemory(Owner, Handle, Memory, 0), "vkBindBufferMemory");
    succeed(vkMapMemory(Owner, Memory, 0, VK_WHOLE_SIZE, 0, &Mapped),
            "vkMapMemory");
  } catch (...) {
    release();
    throw;
  }
  std::memset(Mapped, 0, Bytes);
}

Buffer::~Buffer() { release(); }

void Buffer::release() {
  vkDestroyBuffer(On.handle(), Handle, nullptr);
  vkFreeMemory(On.handle(), Memory, nullptr);
}

} // namespace backend_tidy::shim
