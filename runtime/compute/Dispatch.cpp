// Runs a user's shader on the pipeline that its interface asks for.
#include "runtime/compute/OneDispatch.h"
#include "runtime/instrument/Instrument.h"
#include "runtime/trace/Trace.h"

#include <algorithm>
#include <stdexcept>

namespace backend_tidy::shim {

using spirv::Resource;

constexpr size_t LogRecords = size_t{1} << 20;

static uint32_t descriptorsIn(const spirv::Module &Of, const Resource &One) {
  const spirv::Instruction &Ty = Of.definition(Of.pointeeOf(One.Variable));
  return Ty.Code == spirv::Op::OpTypeArray ? Of.constant(Ty[1]) : 1;
}

/// A driver may crash past these, and not refuse.
static void requireLimits(const Device &On, const Dispatch &What) {
  VkPhysicalDeviceProperties Properties;
  vkGetPhysicalDeviceProperties(On.physical(), &Properties);
  if (What.PushConstants.size() > Properties.limits.maxPushConstantsSize)
    throw std::runtime_error(
        "the shader takes " + std::to_string(What.PushConstants.size()) +
        " bytes of push constants, and the device has only " +
        std::to_string(Properties.limits.maxPushConstantsSize));
}

void run(Device &On, const Dispatch &What) {
  const spirv::Module Of(What.Code);
  const spirv::Interface Takes(Of);
  requireLimits(On, What);
  if (What.PushConstants.size() < Takes.PushedBytes)
    throw std::runtime_error("the shader reads " +
                             std::to_string(Takes.PushedBytes) +
                             " bytes of push constants, and gets fewer");
  OneDispatch Objects(On);
  Resource Log{.Kind = Resource::StorageBuffer};
  for (const Resource &One : Takes.Resources) {
    const auto Given =
        std::ranges::find_if(What.Buffers, [&](const Dispatch::Bound &At) {
          return At.Set == One.Set && At.Binding == One.Binding;
        });
    if (One.Kind == Resource::StorageImage ||
        One.Kind == Resource::SampledImage)
      Objects.bindBlankImage(One, descriptorsIn(Of, One), Of);
    else if (One.Kind != Resource::Other && Given != What.Buffers.end())
      Objects.bindBuffer(One, descriptorsIn(Of, One), *Given->To);
    else
      throw std::runtime_error("nothing can be bound to the shader's '" +
                               One.Name + "'");
  }
  const std::string Entry = Of.entryPoint().text(2);
  if (!What.IsInstrumented)
    return Objects.run(What, What.Code, Entry);

  for (const spirv::Instruction &I : Of.Code)
    if (I.Code == spirv::Op::OpDecorate &&
        I[1] == spirv::word(spv::Decoration::Binding))
      Log.Binding = std::max(Log.Binding, I[2] + 1);
  const auto [Code, Sites] = instrument::instrument(Of, Log.Set, Log.Binding);
  const Buffer Records(On, instrument::logBytes(Sites.size(), LogRecords));
  const std::span Words(static_cast<uint32_t *>(Records.data()),
                        Records.bytes() / sizeof(uint32_t));
  Words[instrument::WatchesGroups] = 1;
  Objects.bindBuffer(Log, 1, Records);
  Objects.run(What, Code, Entry);
  instrument::report(Sites, Words, trace::captureStack());
}

} // namespace backend_tidy::shim
