// What was not checked, and how much was.
#pragma once

#include "checks/rules/Rules.h"
#include "checks/support/IncompleteReason.h"
#include "checks/support/Location.h"

#include <map>
#include <optional>
#include <set>

namespace backend_tidy {

/// As reports spell it, such as "step-budget".
const char *nameOf(IncompleteReason Kind);

/// A file, function or sink that was not checked to its end.
struct Incomplete {
  Location Where;
  IncompleteReason Kind = IncompleteReason::ParseError;
  std::string Message;
  std::string Advice = {};
  /// What kept the check from finishing, if that stands elsewhere.
  Location Cause = {};
  std::optional<RuleId> Rule = {}; ///< None if it holds for all.
  std::string Function = {};       ///< Empty for a file.
  /// For a parse error, the source file that was being parsed.
  std::string Source = {};
  /// The other files whose faults it may hide.
  std::set<std::string> Affected = {};
  /// A hash of the code that leads to it, which moved lines leave alone.
  uint64_t Version = 0;

  auto operator<=>(const Incomplete &) const = default;

  [[nodiscard]] const Location &cause() const {
    return Cause.File.empty() ? Where : Cause;
  }
};

/// Functions and sinks count once for each place where they are written.
struct Coverage {
  size_t Functions = 0;
  size_t FunctionsSkipped = 0; ///< As a whole or in part.
  size_t FunctionsOpaque = 0;  ///< Checked, but they use undeclared names.
  size_t Sinks = 0;
  size_t SinksUnfinished = 0;

  Coverage &operator+=(const Coverage &More);
};
using CoverageByFile = std::map<std::string, Coverage>;

} // namespace backend_tidy
