// Models of the host's side of CUDA and HIP.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

static bool modelExtents(Invocation &I) {
  if (I.size() != 4)
    return false;
  Term Extents = I.T.False;
  for (const auto &[Index, Axis] : enumerate(StringRef("xyz")))
    Extents = I.T.update(Extents, StringRef(&Axis, 1), I.value(Index + 1));
  return I.yield(Extents);
}

/// PyTorch's wrapper of a stream is the stream.
static bool modelStream(Invocation &I) {
  return I.size() == 1 && I.yield(I.value(0));
}

flow::Model gpuModelOf(const flow::Signature &Callee) {
  const StringRef Name = Callee.baseName();
  if (Callee.Name == "dim3::dim3")
    return modelExtents;
  if (Callee.HasObject)
    return hasTrait(Callee.Result.Name, Trait::Stream) ? modelStream : nullptr;
  if (hasTrait(Name, Trait::GivesDefaultStream))
    return [](Invocation &I) { return I.yield(I.T.False); };
  if (hasTrait(Name, Trait::SetsDevice))
    return [](Invocation &I) {
      I.store(I.T.global(flow::DeviceGuardKey), I.T.True);
      return I.yield(I.T.False);
    };
  return nullptr;
}

} // namespace backend_tidy::model
