// What a flow rule judges paths with: the terms and solver of one search.
#pragma once

#include "checks/engine/Search.h"
#include "checks/models/Torch.h"
#include "checks/rules/Finding.h"

namespace backend_tidy {

/// The linked program, and what is known of it besides its code.
struct ProgramContext {
  const flow::Program &Code;
  const model::Settings &Configured;
  const model::TorchFacts &Torch;

  /// The registrations of \p F as a kernel.
  [[nodiscard]] llvm::ArrayRef<model::Kernel>
  kernels(const flow::Function &F) const {
    return Torch.registrations(F.Interface->Id);
  }
  [[nodiscard]] bool isEntryPoint(const flow::Function &F) const {
    return matchesAny(Configured.EntryPoints, F.name());
  }
};

/// Its results are kept for as long as the functions on a path, and what they
/// call, stay the same. So a checker must look at no others.
struct QueryContext : ProgramContext {
  flow::AnalysisContext &Ctx;
  flow::Solver &Solve;

  /// The origin of \p Path, with a note for each step. \p Input may be empty.
  [[nodiscard]] Origin originOf(const flow::SinkPath &Path, std::string Message,
                                std::string Input) const;
};

/// A rule's view of one sink, which collects the origins of its fault.
class SinkChecker : public flow::PathChecker {
public:
  /// Why the values of \p Path show no fault, whatever its conditions are.
  virtual std::string whyHarmless(const flow::SinkPath & /*Path*/) {
    return "no evidence: nothing on this path shows the fault";
  }

  flow::Truth judge(const flow::SinkPath &Path) final {
    const flow::Truth Found = conclude(Path);
    if (Found == flow::Truth::Yes)
      Origins.pop_back();
    return Found;
  }

  std::vector<Origin> Origins;
};

} // namespace backend_tidy
