#include "runtime/layer/DispatchLog.h"

#include "runtime/compute/MemoryTypes.h"
#include "runtime/trace/Trace.h"

#include <algorithm>

namespace backend_tidy::layer {

constexpr size_t DetailedRecords = size_t{1} << 18;
constexpr size_t BriefRecords = 64;

DispatchLog::DispatchLog(const Driver &On, Sites Of, bool IsDetailed)
    : On(On), Of(std::move(Of)), Recorded(trace::captureStack()) {
  const VkBufferCreateInfo Info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = instrument::logBytes(this->Of->size(),
                                   IsDetailed ? DetailedRecords : BriefRecords),
      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  if (BELOW(On, vkCreateBuffer)(On.Device, &Info, nullptr, &Buffer) !=
      VK_SUCCESS)
    return;
  VkMemoryRequirements Needs;
  BELOW(On, vkGetBufferMemoryRequirements)(On.Device, Buffer, &Needs);
  const VkMemoryAllocateInfo Allocation{
      VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, Needs.size,
      shim::mappableType(On.Memory, Needs.memoryTypeBits)};
  const VkDescriptorPoolSize One{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1};
  const VkDescriptorPoolCreateInfo Room{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &One};
  void *Mapped = nullptr;
  if (BELOW(On, vkAllocateMemory)(On.Device, &Allocation, nullptr, &Memory) !=
          VK_SUCCESS ||
      BELOW(On, vkBindBufferMemory)(On.Device, Buffer, Memory, 0) !=
          VK_SUCCESS ||
      BELOW(On, vkMapMemory)(On.Device, Memory, 0, VK_WHOLE_SIZE, 0, &Mapped) !=
          VK_SUCCESS ||
      BELOW(On, vkCreateDescriptorPool)(On.Device, &Room, nullptr, &Pool) !=
          VK_SUCCESS)
    return;
  const VkDescriptorSetAllocateInfo Wanted{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, Pool, 1,
      &On.LogLayout};
  if (BELOW(On, vkAllocateDescriptorSets)(On.Device, &Wanted, &Set) !=
      VK_SUCCESS)
    return;
  const VkDescriptorBufferInfo Whole{Buffer, 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet Write{.sType =
                                       VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = Set,
                                   .descriptorCount = 1,
                                   .descriptorType = One.type,
                                   .pBufferInfo = &Whole};
  BELOW(On, vkUpdateDescriptorSets)(On.Device, 1, &Write, 0, nullptr);
  Words = {static_cast<uint32_t *>(Mapped), Info.size / sizeof(uint32_t)};
  std::fill_n(Words.begin(), instrument::HeaderWords + this->Of->size(), 0);
  Words[instrument::WatchesGroups] = IsDetailed;
}

DispatchLog::~DispatchLog() {
  BELOW(On, vkDestroyDescriptorPool)(On.Device, Pool, nullptr);
  BELOW(On, vkDestroyBuffer)(On.Device, Buffer, nullptr);
  BELOW(On, vkFreeMemory)(On.Device, Memory, nullptr);
}

void DispatchLog::drain() {
  instrument::report(*Of, Words, Recorded);
  Words[instrument::RecordCount] = 0;
}

} // namespace backend_tidy::layer
