// Lets through only what is new, by a baseline or by an earlier version.
#pragma once

#include "driver/analysis/ProjectAnalysis.h"
#include "driver/gate/BaselineKey.h"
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
  llvm::Error analyseEarlier(const ParseOptions &Parsing, cache::Store *Cache);
  /// Returns the number of entries in the new baseline.
  llvm::Expected<size_t> writeBaseline(const ProjectAnalysis &Whole,
                                       const Configuration &Config,
                                       SourceText &Text) const;
  void dropKnown(ProjectAnalysis &Whole, SourceText &Text);
  /// Makes an error of each incomplete entry in the paths that the change adds
  /// or touches.
  void failOnIncomplete(ProjectAnalysis &Whole) const;
  void addStale(ProjectAnalysis &Whole, const Configuration &Config,
                SourceText &Text) const;

private:
  llvm::Expected<Overlay> openVersions();
  [[nodiscard]] bool isChanged(llvm::StringRef File) const;
  [[nodiscard]] bool isUntouched(const Incomplete &One) const;
  /// If not, an entry that matches nothing may be for code that was left out.
  [[nodiscard]] bool sawAll(const ProjectAnalysis &Whole,
                            const Configuration &Config) const;

  const GateOptions &Options;
  Scope &Wanted;
  std::optional<Repository> History;
  std::vector<Overlay> EarlierTrees;
  std::vector<BaselineKey> Accepted, Unused;
  std::vector<std::vector<BaselineKey>> Earlier;
  /// Where an earlier version did not parse.
  std::vector<Incomplete> OldFailures;
  /// Whether any of its files parsed. If not, it is the set-up that is at
  /// fault.
  bool HasParsedBefore = false;
  /// All that the earlier versions have left unchecked, without lines.
  std::set<Incomplete> OldEntries;
};

} // namespace backend_tidy
