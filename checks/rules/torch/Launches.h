// Finds the launches of CUDA and HIP kernels in PyTorch code.
#pragma once

#include "checks/models/Traits.h"
#include "checks/rules/torch/Kernels.h"

namespace backend_tidy {

/// Makes each a sink. Its call takes the grid and then the block as `dim3`, and
/// the stream last.
template <class Checker> void watchLaunches(FlowRuleContext &Context) {
  std::optional<llvm::DenseSet<const flow::Function *>> Watched;
  Context.watch(
      [&](const flow::Call &Made, const flow::Function &In) -> CheckerFactory {
        if (!model::hasTrait(Made.Callee->Name, model::Trait::Launches))
          return nullptr;
        if (!Watched)
          Watched = tensorCode(Context);
        return Watched->contains(&In) ? checkerFactory<Checker>() : nullptr;
      },
      /*FollowsPath=*/true);
}

/// A trigger's obstacle.
inline constexpr llvm::StringLiteral LaunchNeedsGpu =
    "only a GPU can show a fault of a launch, and a witness runs on none";

} // namespace backend_tidy
