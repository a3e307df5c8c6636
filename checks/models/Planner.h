// Turns the values that a solver found into the arguments of calls.
#pragma once

#include "checks/engine/Search.h"
#include "checks/models/Torch.h"
#include "checks/models/Trigger.h"

namespace backend_tidy::model {

class Planner {
public:
  /// \p Goal is the fault at the end of \p Path, and holds for \p Found.
  Planner(flow::AnalysisContext &Ctx, const Settings &Configured,
          const TorchFacts &Torch, const flow::SinkPath &Path, flow::Term Goal,
          const flow::Assignment &Found);

  [[nodiscard]] Plan faulty() const { return planFor(Values); }
  /// A control in which sizes are large enough for \p Value not to be zero.
  [[nodiscard]] Plan withLargerSizes(flow::Term Value,
                                     llvm::ArrayRef<flow::Term> Causes) const;
  /// A control in which \p Size is too small for the fault.
  [[nodiscard]] Plan withSmallerSize(flow::Term Size) const;
  /// A control with dense tensors on the CPU; \p Subject are a tensor's device
  /// and layout.
  [[nodiscard]] Plan withPlainTensors(llvm::ArrayRef<flow::Term> Subject) const;

private:
  void simplify();
  [[nodiscard]] bool isSize(flow::Term Variable) const;
  [[nodiscard]] Plan planFor(const flow::Assignment &Chosen) const;
  InputSpec &locate(flow::Term Place, const flow::Assignment &Chosen,
                    InputSpec &Arguments) const;

  flow::AnalysisContext &Ctx;
  const Settings &Configured;
  const TorchFacts &Torch;
  const flow::SinkPath &Path;
  flow::Term Goal;
  flow::Assignment Values;
  /// The variables that a caller sets and the fault depends on.
  llvm::SmallVector<flow::Term> Inputs;
  /// Each call of a source that gives 0, and the input that makes it do so.
  llvm::SmallVector<std::pair<flow::Term, flow::Term>> Emptied;
};

} // namespace backend_tidy::model
