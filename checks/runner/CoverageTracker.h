// Accounts for each function and sink: it was checked, or it is listed as
// incomplete.
#pragma once

#include "checks/engine/Cutoff.h"
#include "checks/ir/Versions.h"
#include "checks/rules/FlowRuleContext.h"
#include "checks/runner/SearchOptions.h"

namespace backend_tidy {

class CoverageTracker {
public:
  CoverageTracker(const ProgramContext &Context, const SearchOptions &Options,
                  Results &Out)
      : Context(Context), Options(Options), Out(Out) {}

  /// They take time, and are made only when they are first needed.
  const flow::Versions &versions();

  void addLoss(const flow::LostCode &Lost);
  /// \p Fields are those whose writers the cutoffs may hide.
  void addCutoffs(const WatchedSink &Sink, llvm::ArrayRef<flow::Cutoff> Cutoffs,
                  const std::set<std::string> &Fields);
  /// Call once, after all entries are added.
  void countCoverage();
  void listUndefined();

private:
  using Functions = llvm::SetVector<const flow::Function *>;
  /// \p Callees, and all the code that leads to them. Adds its files to \p
  /// Files.
  Functions withCallers(Functions Callees, std::set<std::string> &Files) const;
  /// Notes in \p Made all the code that leads to \p Unchecked.
  void addCallers(Incomplete &Made, Functions Unchecked);

  const ProgramContext &Context;
  const SearchOptions &Options;
  Results &Out;
  std::optional<flow::Versions> Versions;
  std::set<Location> Skipped; ///< Where such functions are declared.
  std::set<Location> Lost;    ///< Where their losses start.
};

} // namespace backend_tidy
