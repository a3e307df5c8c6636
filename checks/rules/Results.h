// What the rules leave behind: for one translation unit, and for the program.
#pragma once

#include "checks/ir/Function.h"
#include "checks/models/Torch.h"
#include "checks/rules/Finding.h"

namespace backend_tidy {

/// All that outlives a translation unit's AST.
struct Facts {
  flow::Unit Code;
  model::TorchFacts Torch;
  std::vector<Finding> Findings; ///< Those of the syntax rules.
  CallSites Reported;
  std::vector<Note> Silences; ///< Why they left other places alone.
};

/// A key of the configuration, and a name that could be added to its list.
using Setting = std::pair<std::string, std::string>;

struct Results {
  std::vector<Finding> Findings;
  std::set<Incomplete> Unchecked;
  CoverageByFile Covered;
  CallSites Sinks;  ///< The calls that flow rules looked at.
  CallSites Others; ///< Those that syntax rules reported.
  /// The names of all. Left to the caller, as an editor has no use for them.
  std::set<std::string> Functions;
  /// For the name of each function that the project declares but does not
  /// define, the files whose code leads to a call of it.
  std::map<std::string, std::set<std::string>> CallersOfUndefined;
  /// Why paths to the sinks that are to be explained show no fault.
  std::vector<Note> Reasons;
  /// What might make one of those paths show it.
  std::set<Setting> Hints;
};

} // namespace backend_tidy
