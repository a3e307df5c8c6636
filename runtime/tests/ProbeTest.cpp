#include <backend-tidy/Probe.h>

#include <ATen/ATen.h>

#include <gmock/gmock.h>

using namespace backend_tidy::shim;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

namespace {

std::vector<float> valuesOf(const at::Tensor &Tensor) {
  const at::Tensor Host = Tensor.cpu().contiguous();
  return {Host.data_ptr<float>(), Host.data_ptr<float>() + Host.numel()};
}

at::Tensor shallowCopy(const at::Tensor &Source,
                       const c10::VariableVersion &Counter) {
  return at::Tensor(
      Source.unsafeGetTensorImpl()->shallow_copy_and_detach(Counter, true));
}

std::vector<std::string> shallowCopyFaults() {
  takeViolations();
  checkShallowCopies();
  std::vector<std::string> Messages;
  for (const Violation &One : takeViolations())
    Messages.emplace_back(One.Message);
  return Messages;
}

class ProbeAs : public testing::TestWithParam<c10::DeviceType> {};

TEST_P(ProbeAs, HasThatDeviceAndNoStorage) {
  const ProbeDevice Posing(GetParam());
  const at::Tensor Moved = at::ones({2}).to(Posing.Presented);
  for (const at::Tensor &Tensor :
       {Posing.tensor({2, 3}), Posing.tensor({2, 0}), Moved, Moved + 1,
        Moved.view({1, 2}), at::empty({4}, Moved.options())}) {
    EXPECT_TRUE(isProbe(Tensor));
    EXPECT_EQ(Tensor.device().type(), GetParam());
    EXPECT_FALSE(Tensor.has_storage());
    EXPECT_THROW(Tensor.storage(), c10::Error);
    EXPECT_THROW(Tensor.data_ptr(), c10::Error);
  }
  EXPECT_THAT(valuesOf(Moved + 1), ElementsAre(2, 2));
  EXPECT_FALSE(isProbe(Moved.cpu()));
  EXPECT_FALSE(isProbe(at::ones({2}) + 1));
}

INSTANTIATE_TEST_SUITE_P(Each, ProbeAs,
                         testing::Values(c10::kVulkan, c10::kIPU, c10::kMetal,
                                         c10::kLazy, c10::kPrivateUse1));

TEST(Probe, CanHoldAPlaceholderOrRealStorage) {
  const at::Tensor Xla =
      ProbeDevice(c10::kXLA, Storage::Placeholder).tensor({2});
  EXPECT_EQ(Xla.storage().data_ptr().get(), nullptr);
  const at::Tensor Cpu = ProbeDevice(c10::kCPU, Storage::Real).tensor({2});
  EXPECT_EQ(Cpu.data_ptr<float>()[1], 2);
  EXPECT_TRUE(Cpu.view({1, 2}).is_alias_of(Cpu));
}

TEST(Probe, RunsTheKernelsOnStridedViews) {
  const ProbeDevice Vulkan(c10::kVulkan);
  const at::Tensor Strided = Vulkan.tensor({2, 2}, {1, 4});
  EXPECT_THAT(valuesOf(Strided.clone()), ElementsAre(1, 5, 2, 6));
  EXPECT_EQ(lastKernel().Reads, 4U);
  Strided.select(0, 1).mul_(10);
  EXPECT_EQ(lastKernel().Writes, 2U);
  Strided.select(1, 0).fill_(-1);
  EXPECT_EQ(lastKernel().Reads, 0U);
  EXPECT_THAT(valuesOf(Vulkan.tensor({2, 2}).copy_(Strided)),
              ElementsAre(-1, 5, -1, 60));
  EXPECT_EQ(Strided._version(), 2);
}

TEST(Probe, FollowsAResizeAndWritesToCpuTensors) {
  const ProbeDevice Vulkan(c10::kVulkan);
  const at::Tensor Grown = Vulkan.tensor({2}).resize_({4});
  Grown.narrow(0, 2, 2).fill_(9);
  const at::Tensor Host = at::zeros({4});
  EXPECT_TRUE(Host.copy_(Grown).is_cpu());
  EXPECT_THAT(valuesOf(Host), ElementsAre(1, 2, 9, 9));
  EXPECT_THAT(valuesOf(at::cat({Grown, Grown}).narrow(0, 3, 2)),
              ElementsAre(9, 1));
}

TEST(Probe, AFreshCounterCorruptsAGradientSilently) {
  const ProbeDevice Cpu(c10::kCPU, Storage::Real);
  const at::Tensor Weight = at::ones({1}).requires_grad_();
  const at::Tensor Input = Cpu.tensor({1}).fill_(2);
  const at::Tensor Loss = (Weight * Input).sum();
  shallowCopy(Input, 0).mul_(10);
  Loss.backward();
  EXPECT_EQ(Weight.grad().item<float>(), 20);
  EXPECT_THAT(shallowCopyFaults(),
              ElementsAre(HasSubstr("the code itself wrote through the copy")));
}

TEST(ShallowCopies, AreFaultyWithACounterOfTheirOwnOrNone) {
  const at::Tensor Source = ProbeDevice(c10::kVulkan).tensor({2, 3});
  const at::Tensor Fresh = shallowCopy(Source, 0);
  const at::Tensor Disabled = shallowCopy(Source, {});
  EXPECT_THAT(
      shallowCopyFaults(),
      ElementsAre(
          "the kernel wrote 6 elements through the copy; the source's "
          "values changed and its version stayed 0",
          HasSubstr("the first in-place write through the copy threw")));
}

TEST(ShallowCopies, AreSoundIfSharedUnwrittenOrOfADeadSource) {
  const at::Tensor Source = ProbeDevice(c10::kVulkan).tensor({2, 3});
  const at::Tensor Shared =
      shallowCopy(Source, Source.unsafeGetTensorImpl()->version_counter());
  const at::Tensor OfClone = shallowCopy(Source.clone(), 0);
  shallowCopy(Source, 0);
  EXPECT_THAT(shallowCopyFaults(), IsEmpty());
  EXPECT_EQ(Source._version(), 1);
}

TEST(ShallowCopies, AreFaultyForAViewThatIsGoneWhileItsBaseLives) {
  const at::Tensor Base = ProbeDevice(c10::kVulkan).tensor({2, 3});
  const at::Tensor Copy = shallowCopy(Base.select(0, 1), 0);
  EXPECT_THAT(shallowCopyFaults(), ElementsAre(HasSubstr("wrote 3 elements")));
}

} // namespace
