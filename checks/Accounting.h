// Accounts for each function and sink: it was checked, or it has a gap.
#pragma once

#include "checks/Investigation.h"
#include "checks/flow/Cut.h"
#include "checks/flow/Versions.h"

namespace backend_tidy {

class Accounting {
public:
  Accounting(const Subject &Whole, const SearchOptions &Options, Results &Out)
      : Whole(Whole), Options(Options), Out(Out) {}

  /// They take time, and are made only when they are first needed.
  const flow::Versions &versions();

  void addLoss(const flow::Loss &Lost);
  /// \p Fields are those whose writers the cuts may hide.
  void addCuts(const WatchedSink &Sink, llvm::ArrayRef<flow::Cut> Cuts,
               const std::set<std::string> &Fields);
  /// Call once, after all gaps are added.
  void countCoverage();
  void listUndefined();

private:
  using Functions = llvm::SetVector<const flow::Function *>;
  /// \p Callees, and all the code that leads to them. Adds its files to \p
  /// Files.
  Functions withCallers(Functions Callees, std::set<std::string> &Files) const;
  /// Notes in \p Made all the code that leads to \p Unchecked.
  void addCallers(Gap &Made, Functions Unchecked);

  const Subject &Whole;
  const SearchOptions &Options;
  Results &Out;
  std::optional<flow::Versions> Versions;
  std::set<Location> Skipped; ///< Where such functions are declared.
  std::set<Location> Lost;    ///< Where their losses start.
};

} // namespace backend_tidy
