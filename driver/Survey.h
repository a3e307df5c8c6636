// Analyses a whole project, and keeps what concerns the paths that were asked
// for.
#pragma once

#include "checks/Finding.h"
#include "driver/Python.h"
#include "driver/parse/Harvest.h"
#include "driver/verify/Units.h"

namespace backend_tidy {

class SourceText;

struct Survey {
  std::vector<Finding> Findings;
  /// Files in the paths that could not be analysed.
  std::vector<Gap> Errors;
  /// Other files that could not, and spent budgets.
  std::vector<Gap> Warnings;
  /// The paths in which nothing was looked at.
  std::vector<std::string> Unseen;
  /// For verification: the calls that rules looked at, and each parsed file.
  CallSites Calls;
  std::vector<verify::Unit> Units;
  size_t Analysed = 0;
  size_t Failed = 0;
  size_t Sinks = 0;
  size_t Suppressed = 0;
};

struct SurveyOptions : HarvestOptions {
  llvm::ArrayRef<std::string> Paths; ///< Canonical.
  cache::Shelf &Kept;
  const PythonFiles &Python;
};

Survey survey(const Database &Sources, const SurveyOptions &Options,
              SourceText &Text);

} // namespace backend_tidy
