// What a flow rule judges paths with: the terms and solver of one search.
#pragma once

#include "checks/engine/Search.h"
#include "checks/models/Torch.h"
#include "checks/rules/Results.h"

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
  /// Whether code outside the project calls \p F, whatever the project does.
  [[nodiscard]] bool isCalledFromOutside(const flow::Function &F) const {
    return !kernels(F).empty() || Code.isExported(F) || isEntryPoint(F);
  }
  [[nodiscard]] bool isEntryPoint(const flow::Function &F) const {
    return matchesAny(Configured.EntryPoints, F.name());
  }
};

/// A checker's results are cached for as long as the functions on its paths,
/// and their callees, stay the same. So it must read no other function.
struct QueryContext : ProgramContext {
  flow::AnalysisContext &Ctx; ///< Its T makes the terms.
  flow::Solver &Solve;

  /// The origin of \p Path, with a note for each step. \p Input may be empty.
  [[nodiscard]] Origin originOf(const flow::SinkPath &Path, std::string Message,
                                std::string Input) const;
};

/// A rule's view of one sink. A rule overrides observe(), isPossible() and
/// conclude() of flow::PathChecker. Each time that conclude() returns
/// Truth::Yes, it must have added exactly one origin to Origins.
class SinkChecker : public flow::PathChecker {
public:
  /// Why the values of \p Path show no fault, whatever its conditions are.
  virtual std::string whyHarmless(const flow::SinkPath & /*Path*/) {
    return "no evidence: nothing on this path shows the fault";
  }

  /// Settings with which it might show one. They are tried before they are
  /// shown.
  virtual std::vector<Setting> hintsFor(const flow::SinkPath & /*Path*/) {
    return {};
  }

  flow::Truth judge(const flow::SinkPath &Path) final {
    const size_t Before = Origins.size();
    const flow::Truth Found = conclude(Path);
    Origins.resize(Before);
    return Found;
  }

  std::vector<Origin> Origins;
};

} // namespace backend_tidy
