// Runs the rules: facts from each translation unit, then one search over all.
#pragma once

#include "checks/Finding.h"
#include "checks/Rules.h"
#include "checks/flow/Program.h"
#include "checks/flow/lower/Sources.h"
#include "checks/model/Torch.h"

#include <set>

namespace backend_tidy {

/// All that outlives a translation unit's AST.
struct Facts {
  flow::Unit Code;
  model::TorchFacts Torch;
  std::vector<Finding> Findings; ///< Those of the syntax rules.
  CallSites Reported;
};

struct Results {
  std::vector<Finding> Findings;
  std::set<Gap> Gaps;
  CallSites Sinks;  ///< The calls that flow rules looked at.
  CallSites Others; ///< Those that syntax rules reported.
};

class Analysis {
public:
  Analysis(const model::Settings &Configured, std::vector<const Rule *> Enabled)
      : Configured(Configured), Enabled(std::move(Enabled)) {}

  /// May be called from several threads at once. \p Also gets a look at the
  /// unit while its AST lives.
  [[nodiscard]] Facts
  gather(clang::ASTContext &AST, flow::Sources::FileTest IsProjectFile,
         llvm::function_ref<void(const Inspection &)> Also = {}) const;
  /// The results depend on each unit's \p Rank, and not on the order of calls.
  void add(Facts Gathered, unsigned Rank);
  /// Call once, after the last add().
  Results finish();

private:
  void search(Results &Out);

  const model::Settings &Configured;
  std::vector<const Rule *> Enabled;
  flow::Program Code;
  std::map<unsigned, Facts> Units;
};

/// Deeply nested code and long chains of terms are walked by recursion.
inline constexpr unsigned AnalysisStackSize = 512U << 20;

} // namespace backend_tidy
