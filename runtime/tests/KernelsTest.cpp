#include <backend-tidy/Shim.h>

#include <gmock/gmock.h>

#include <numeric>
#include <random>

using namespace backend_tidy::shim;
using testing::ElementsAre;

namespace {

using Floats = std::vector<float>;

size_t countOf(const Buffer &Held) { return Held.bytes() / sizeof(float); }

Floats contentsOf(const Buffer &Held) {
  const auto *Begin = static_cast<const float *>(Held.data());
  return {Begin, Begin + countOf(Held)};
}

void number(const Buffer &Held) {
  auto *Begin = static_cast<float *>(Held.data());
  std::iota(Begin, Begin + countOf(Held), 1.0F);
}

std::array<uint32_t, 3> accesses(const KernelTrace &Trace) {
  return {Trace.Reads, Trace.Writes, Trace.OutOfRange};
}

TEST(Kernels, FillWritesOnlyItsView) {
  const Buffer Data(Device::shared(), 6 * sizeof(float));
  const KernelTrace Trace = fill({Data, {2}, {3}, 1}, 7);
  EXPECT_THAT(contentsOf(Data), ElementsAre(0, 7, 0, 0, 7, 0));
  EXPECT_THAT(accesses(Trace), ElementsAre(0, 2, 0));
  EXPECT_EQ(Trace.Invocations, 64U);
}

TEST(Kernels, UpdateSkipsAndCountsWhatLiesOutside) {
  const Buffer Data(Device::shared(), 3 * sizeof(float));
  number(Data);
  const KernelTrace Trace = update({Data, {6}, {1}, -1}, 10, 1);
  EXPECT_THAT(contentsOf(Data), ElementsAre(11, 21, 31));
  EXPECT_THAT(accesses(Trace), ElementsAre(3, 3, 3));
}

TEST(Kernels, AnEmptyViewRunsNothingAndAnEmptyBufferHoldsNothing) {
  const Buffer Data(Device::shared(), 0);
  EXPECT_EQ(fill({Data, {2, 0}, {1, 1}}, 1).Invocations, 0U);
  EXPECT_THAT(accesses(fill({Data, {}, {}}, 1)), ElementsAre(0, 0, 1));
}

TEST(Kernels, CoverMoreElementsThanOneDispatchHasInvocations) {
  constexpr int64_t Count = 65535 * 64 + 5;
  const Buffer Data(Device::shared(), Count * sizeof(float));
  EXPECT_EQ(fill({Data, {Count}, {1}}, 2).Writes, Count);
  EXPECT_EQ(contentsOf(Data), Floats(Count, 2));
}

TEST(Kernels, RejectViewsThatTheyCannotTake) {
  const Buffer Data(Device::shared(), 16);
  EXPECT_THROW(copy({Data, {2}, {1}}, {Data, {3}, {1}}), std::invalid_argument);
  EXPECT_THROW(fill({Data, {2, 2}, {1}}, 0), std::invalid_argument);
  EXPECT_THROW(fill({Data, {2}, {1LL << 40}}, 0), std::invalid_argument);
}

TEST(Kernels, CopyDoesAndCountsWhatALoopOnTheHostDoes) {
  std::mt19937 Random(1);
  const auto Pick = [&](int64_t Min, int64_t Max) {
    return std::uniform_int_distribution(Min, Max)(Random);
  };
  for (int Round = 0; Round < 200; ++Round) {
    const int64_t Rows = Pick(0, 9);
    const int64_t Columns = Pick(1, 9);
    const Buffer From(Device::shared(), Pick(0, 60) * sizeof(float));
    const Buffer To(Device::shared(), Pick(0, 90) * sizeof(float));
    number(From);
    const View Source{
        From, {Rows, Columns}, {Pick(-3, 9), Pick(-1, 3)}, Pick(0, 9)};
    const View Target{To, {Rows, Columns}, {1, Rows}};

    const Floats Read = contentsOf(From);
    Floats Written = contentsOf(To);
    KernelTrace Wanted;
    for (int64_t Row = 0; Row < Rows; ++Row)
      for (int64_t Column = 0; Column < Columns; ++Column) {
        const size_t At = Source.Offset + Row * Source.Strides[0] +
                          Column * Source.Strides[1];
        const size_t Place = Row + Column * Rows;
        Wanted.Reads += At < Read.size();
        const bool Fits = At < Read.size() && Place < Written.size();
        ++(Fits ? Wanted.Writes : Wanted.OutOfRange);
        if (Fits)
          Written[Place] = Read[At];
      }
    const KernelTrace Trace = copy(Target, Source);
    ASSERT_EQ(accesses(Trace), accesses(Wanted)) << Round;
    ASSERT_EQ(Trace.Invocations, (Rows * Columns + 63) / 64 * 64) << Round;
    ASSERT_EQ(contentsOf(To), Written) << Round;
  }
}

/// What Khronos's layer prints while a device is opened, used and closed.
template <class User> std::string underValidation(const User &Use) {
  setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
  setenv("VK_LAYER_ENABLES",
         "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT", 1);
  enableLayer();
  testing::internal::CaptureStdout();
  {
    Device Gpu;
    Use(Gpu);
  }
  unsetenv("VK_INSTANCE_LAYERS");
  return testing::internal::GetCapturedStdout();
}

void allocateNothing(Device &Gpu) {
  const VkBufferCreateInfo Info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO};
  VkBuffer Made;
  vkCreateBuffer(Gpu.handle(), &Info, nullptr, &Made);
  vkDestroyBuffer(Gpu.handle(), Made, nullptr);
}

TEST(Validation, FindsNothingInTheShimsOwnUseOfVulkan) {
  EXPECT_EQ(underValidation([](Device &Gpu) {
              const Buffer Empty(Gpu, 0);
              const Buffer A(Gpu, 24);
              const Buffer B(Gpu, 24);
              fill({Empty, {0}, {1}}, 1);
              fill({A, {2, 3}, {3, 1}}, 1);
              copy({B, {2, 3}, {1, 2}}, {A, {2, 3}, {3, 1}});
              update({B, {9}, {1}}, 2, 1);
            }),
            "");
}

// This also shows that the validation layer is there to speak in the test
// above.
TEST(Validation, SeesAnInvalidCallOnlyIfTheShimLetsItThrough) {
  refuseInvalidCalls(false);
  EXPECT_THAT(underValidation(allocateNothing),
              testing::HasSubstr("VUID-VkBufferCreateInfo-size-00912"));
  refuseInvalidCalls(true);
  EXPECT_EQ(underValidation(allocateNothing), "");
}

} // namespace
