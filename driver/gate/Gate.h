// Lets through only what is new, by a baseline or by an earlier version.
#pragma once

#include "driver/Survey.h"
#include "driver/gate/Mark.h"
#include "driver/gate/Repository.h"

namespace backend_tidy {

struct GateOptions {
  std::optional<std::string> Since = {};
  bool JudgesStaged = false;
  std::string BaselineFile = {};
  std::string NewBaselineFile = {};
  bool ReportsStale = false;
  /// A commit to judge instead of the work tree.
  std::string Revision = {};
};

/// Its methods are called in their order here.
class Gate {
public:
  Gate(const GateOptions &Options, Scope &Wanted)
      : Options(Options), Wanted(Wanted) {}

  /// Reads the versions and the baseline, and widens the scope to what a
  /// comparison needs. Returns the version to judge.
  llvm::Expected<Overlay> open();
  llvm::Error surveyEarlier(const HarvestOptions &Parsing, cache::Store *Cache);
  /// Returns the number of entries in the new baseline.
  llvm::Expected<size_t> writeBaseline(const Survey &Whole,
                                       const Configuration &Config,
                                       SourceText &Text) const;
  void dropKnown(Survey &Whole, SourceText &Text);
  /// Makes an error of each gap in the paths that the change adds or touches.
  void failOnIncomplete(Survey &Whole) const;
  void addStale(Survey &Whole, const Configuration &Config,
                SourceText &Text) const;

private:
  llvm::Expected<Overlay> openVersions();
  [[nodiscard]] bool isChanged(llvm::StringRef File) const;
  [[nodiscard]] bool isUntouched(const Gap &One) const;
  /// If not, an entry that matches nothing may be for code that was left out.
  [[nodiscard]] bool sawAll(const Survey &Whole,
                            const Configuration &Config) const;

  const GateOptions &Options;
  Scope &Wanted;
  std::optional<Repository> History;
  std::vector<Overlay> EarlierTrees;
  std::vector<Mark> Accepted, Unused;
  std::vector<std::vector<Mark>> Earlier;
  /// Where an earlier version did not parse.
  std::vector<Gap> OldFailures;
  /// Whether any of its files parsed. If not, it is the set-up that is at
  /// fault.
  bool HasParsedBefore = false;
  /// All that the earlier versions have left unchecked, without lines.
  std::set<Gap> OldGaps;
};

} // namespace backend_tidy
