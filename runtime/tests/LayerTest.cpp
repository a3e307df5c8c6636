#include <backend-tidy/Shim.h>

#include <gmock/gmock.h>

#include <thread>

using namespace backend_tidy::shim;
using testing::ElementsAre;
using testing::IsEmpty;

namespace {

class Layer : public testing::Test {
protected:
  void SetUp() override {
    enableLayer();
    refuseInvalidCalls(false);
    Gpu = std::make_unique<Device>();
    takeViolations();
  }

  VkResult createBuffer(VkDeviceSize Size) {
    VkBufferCreateInfo Info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
    Info.size = Size;
    Info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
    VkBuffer Made;
    const VkResult Result =
        vkCreateBuffer(Gpu->handle(), &Info, nullptr, &Made);
    vkDestroyBuffer(Gpu->handle(), Made, nullptr);
    return Result;
  }

  static std::vector<std::string> codes() {
    std::vector<std::string> Codes;
    for (const Violation &One : takeViolations())
      Codes.emplace_back(One.Code);
    return Codes;
  }

  std::unique_ptr<Device> Gpu;
};

TEST_F(Layer, LetsValidCallsPassEvenWhenItRefuses) {
  refuseInvalidCalls(true);
  EXPECT_EQ(createBuffer(1), VK_SUCCESS);
  EXPECT_THAT(codes(), IsEmpty());
}

TEST_F(Layer, ShowsAZeroThatTheDriverAccepts) {
  EXPECT_EQ(createBuffer(0), VK_SUCCESS);
  const std::vector<Violation> Seen = takeViolations();
  ASSERT_EQ(Seen.size(), 1U);
  EXPECT_STREQ(Seen[0].Function, "vkCreateBuffer");
  EXPECT_STREQ(Seen[0].Code, "VUID-VkBufferCreateInfo-size-00912");
  EXPECT_THAT(Seen[0].Message, testing::HasSubstr("size = 0"));
  EXPECT_THAT(codes(), IsEmpty());
}

TEST_F(Layer, RefusesAndLeavesANullHandle) {
  refuseInvalidCalls(true);
  const VkMemoryAllocateInfo Info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO};
  auto *Memory = reinterpret_cast<VkDeviceMemory>(Gpu.get());
  EXPECT_EQ(vkAllocateMemory(Gpu->handle(), &Info, nullptr, &Memory),
            VK_ERROR_VALIDATION_FAILED_EXT);
  EXPECT_EQ(Memory, VK_NULL_HANDLE);
  EXPECT_THAT(codes(),
              ElementsAre("VUID-VkMemoryAllocateInfo-allocationSize-07897"));
}

TEST_F(Layer, NamesEachZeroOfACallThroughAPointer) {
  refuseInvalidCalls(true);
  VkImageCreateInfo Info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .samples = VK_SAMPLE_COUNT_1_BIT};
  Info.extent = {4, 0, 1};
  Info.arrayLayers = 1;
  VkImage Image;
  reinterpret_cast<PFN_vkCreateImage>(vkGetDeviceProcAddr(
      Gpu->handle(), "vkCreateImage"))(Gpu->handle(), &Info, nullptr, &Image);
  EXPECT_THAT(codes(), ElementsAre("VUID-VkImageCreateInfo-extent-00945",
                                   "VUID-VkImageCreateInfo-mipLevels-00947"));
}

TEST_F(Layer, AllowsNoSizeForImportedMemory) {
  // With no type of handle, the driver ignores the import.
  const VkImportMemoryFdInfoKHR Import{
      VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, nullptr,
      VkExternalMemoryHandleTypeFlagBits(0)};
  const VkMemoryAllocateInfo Info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  &Import};
  VkDeviceMemory Memory = VK_NULL_HANDLE;
  vkAllocateMemory(Gpu->handle(), &Info, nullptr, &Memory);
  vkFreeMemory(Gpu->handle(), Memory, nullptr);
  EXPECT_THAT(codes(), IsEmpty());
}

TEST_F(Layer, KnowsTheRegistrysRulesAndTheLimitOfADispatch) {
  refuseInvalidCalls(true);
  EXPECT_EQ(vkResetFences(Gpu->handle(), 0, nullptr),
            VK_ERROR_VALIDATION_FAILED_EXT);
  const VkCommandPoolCreateInfo Kind{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     nullptr, 0, Gpu->queueFamily()};
  VkCommandBufferAllocateInfo One{
      VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO};
  One.commandBufferCount = 1;
  VkCommandBuffer Commands;
  vkCreateCommandPool(Gpu->handle(), &Kind, nullptr, &One.commandPool);
  vkAllocateCommandBuffers(Gpu->handle(), &One, &Commands);
  vkCmdDispatch(Commands, 1, 65536, 1);
  vkDestroyCommandPool(Gpu->handle(), One.commandPool, nullptr);
  EXPECT_THAT(codes(), ElementsAre("VUID-vkResetFences-fenceCount-arraylength",
                                   "VUID-vkCmdDispatch-groupCountY-00387"));
}

TEST_F(Layer, LosesNothingAmongThreadsAndDevices) {
  constexpr int Threads = 8;
  constexpr int Calls = 500;
  refuseInvalidCalls(true);
  std::vector<std::thread> Workers(Threads);
  for (std::thread &Worker : Workers)
    Worker = std::thread([&] {
      Device Own;
      for (int Call = 0; Call < Calls; ++Call) {
        const Buffer Valid(Own, 64);
        createBuffer(0);
      }
    });
  for (std::thread &Worker : Workers)
    Worker.join();
  EXPECT_THAT(codes(), testing::SizeIs(Threads * Calls));
}

} // namespace
