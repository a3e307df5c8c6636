// Analyses a whole project, and keeps what concerns the paths that were asked
// for.
#pragma once

#include "checks/rules/Finding.h"
#include "checks/runner/SearchOptions.h"
#include "driver/cache/Store.h"
#include "driver/catalogue/ParsedUnit.h"
#include "driver/facts/ParseScheduler.h"
#include "driver/project/SourceText.h"

namespace backend_tidy {

struct ProjectAnalysis {
  std::vector<Finding> Findings;
  /// Those outside the paths too.
  std::vector<Finding> Everywhere;
  SuppressionUses Silenced;
  /// As in Results.
  /// @{
  std::set<std::string> Functions;
  std::vector<Note> Reasons;
  std::set<Setting> Hints; ///< Those that give a finding.
  /// @}
  /// Files in the paths that could not be analysed.
  std::vector<Incomplete> Errors;
  /// All else that was not checked.
  std::vector<Incomplete> Warnings;
  /// On the paths: listed files that were skipped, files that lack only what
  /// their stubs would declare, and comments that misfire.
  std::vector<Note> Remarks;
  Coverage Covered; ///< Of the paths.
  CoverageByFile CoveredByFile;
  /// The files in the paths that were looked at, and the paths that have none.
  std::vector<std::string> Seen, Unseen;
  std::vector<std::string> Read;     ///< All the project's files that were.
  std::set<std::string> ShaderFiles; ///< With those that shaders include.
  /// For verification: the calls that rules looked at, and each parsed file.
  CallSites Calls;
  std::vector<verify::ParsedUnit> Units;
  size_t Analysed = 0;
  size_t AnalysedInPart = 0; ///< Among those.
  size_t Skipped = 0;
  size_t Failed = 0; ///< Nothing of them was analysed.
  size_t Sinks = 0;
  size_t Suppressed = 0;
  /// Findings that a baseline or an earlier version accounts for.
  size_t Known = 0;
  bool HasNativeCode = false;
  /// Rules have looked for sinks, and the whole project has shown nothing.
  bool LacksSinks = false;
  /// The paths hold C or C++, and the database lists none of the project's.
  bool LacksDatabase = false;
};

/// What to analyse. All paths are canonical.
struct Scope {
  std::vector<std::string> Paths;
  FlagSource Flags;
  /// Files that count even if they are in neither the paths nor the database.
  std::vector<std::string> Changed = {};
  /// Whether Python files and shaders outside the paths count.
  bool CoversAllPython = false;
  std::optional<Location> Explained = {}; ///< As in SearchOptions.
  DebugOutputs Debug = {};

  [[nodiscard]] bool holds(llvm::StringRef File) const;
  /// Whether \p One may hide a fault that would be reported for the paths.
  [[nodiscard]] bool isAffectedBy(const Incomplete &One) const;
};

llvm::Expected<ProjectAnalysis> analyseProject(const Scope &Wanted,
                                               const ParseOptions &Options,
                                               cache::Store *Cache,
                                               SourceText &Text);

} // namespace backend_tidy
