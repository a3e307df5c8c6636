// Describes views to the instrumented kernels, and reads back their counts.
#include "runtime/compute/DeviceState.h"
#include "runtime/compute/Pipelines.h"
#include "runtime/trace/Trace.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>

namespace backend_tidy::shim {
namespace {

// These mirror kernels/job.glsl.
constexpr uint32_t WorkgroupSize = 64;

struct Layout {
  int32_t Offset;
  int32_t Capacity;
  std::array<int32_t, View::MaxRank> Strides;
};

struct Job {
  KernelTrace Counts;
  uint32_t Count;
  uint32_t Rank;
  std::array<uint32_t, View::MaxRank> Sizes;
  Layout Target;
  Layout Source;
  float Scale;
  float Addend;
};

} // namespace

/// The least that Vulkan lets a device support.
constexpr uint32_t MaxWorkgroups = 65535;

static void require(bool Holds, const char *Otherwise) {
  if (!Holds)
    throw std::invalid_argument(std::string("backend-tidy: ") + Otherwise);
}

static Layout describe(const View &Given) {
  constexpr int32_t Max = std::numeric_limits<int32_t>::max();
  require(Given.Sizes.size() <= View::MaxRank, "a view has too many axes");
  require(Given.Sizes.size() == Given.Strides.size(),
          "a view needs one stride for each size");
  Layout Described{static_cast<int32_t>(Given.Offset),
                   static_cast<int32_t>(
                       std::min<size_t>(Given.In.bytes() / sizeof(float), Max)),
                   {}};
  double Count = 1;
  double Reach = std::abs(static_cast<double>(Given.Offset));
  for (size_t Axis = 0; Axis < Given.Sizes.size(); ++Axis) {
    const auto Size = static_cast<double>(Given.Sizes[Axis]);
    require(Size >= 0, "a view has a negative size");
    Count *= Size;
    Reach += Size * std::abs(static_cast<double>(Given.Strides[Axis]));
    Described.Strides[Axis] = static_cast<int32_t>(Given.Strides[Axis]);
  }
  require(Count <= Max && Reach <= Max, "a view is too large for 32 bits");
  return Described;
}

static KernelTrace run(Kernel Which, const char *Name, const View &Target,
                       const View &Source, float Scale, float Addend) {
  Device &On = Target.In.device();
  require(&On == &Source.In.device(), "the views are on different devices");
  require(Target.Sizes == Source.Sizes, "the views differ in their sizes");
  Job Given{.Count = 1,
            .Rank = static_cast<uint32_t>(Target.Sizes.size()),
            .Target = describe(Target),
            .Source = describe(Source),
            .Scale = Scale,
            .Addend = Addend};
  for (uint32_t Axis = 0; Axis < Given.Rank; ++Axis)
    Given.Count *= Given.Sizes[Axis] = Target.Sizes[Axis];

  const Buffer Shared(On, sizeof(Job));
  const Job &Done = *new (Shared.data()) Job(Given);
  {
    Device::State &State = On.state();
    const std::scoped_lock Held(State.Lock);
    if (!State.Kernels)
      State.Kernels = std::make_shared<Pipelines>(On);
    State.Kernels->run(
        Which, {Shared.handle(), Target.In.handle(), Source.In.handle()},
        std::min((Given.Count + WorkgroupSize - 1) / WorkgroupSize,
                 MaxWorkgroups));
  }
  const auto [Invocations, Reads, Writes, OutOfRange] = Done.Counts;
  std::string Counts;
  for (const uint32_t Count : {Invocations, Reads, Writes, OutOfRange})
    Counts += std::to_string(Count) + " ";
  trace::record(trace::Event::Kernel, 0, Name, {}, Counts);
  return Done.Counts;
}

KernelTrace fill(const View &Target, float Value) {
  return run(Kernel::Fill, "fill", Target, Target, 0, Value);
}

KernelTrace copy(const View &Target, const View &Source) {
  return run(Kernel::Copy, "copy", Target, Source, 1, 0);
}

KernelTrace update(const View &Target, float Scale, float Addend) {
  return run(Kernel::Update, "update", Target, Target, Scale, Addend);
}

} // namespace backend_tidy::shim
