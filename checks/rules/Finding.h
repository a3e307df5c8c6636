// What the rules report.
#pragma once

#include "checks/models/Trigger.h"
#include "checks/rules/Evidence.h"
#include "checks/rules/Incomplete.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace backend_tidy {

struct Edit {
  std::string File;
  unsigned Offset;
  std::string Replaces; ///< What stood there when the file was analysed.
  std::string Text;
};

struct Fix {
  std::string Description;
  std::vector<Edit> Edits;
  /// It keeps behaviour, and hides no fault. Only such a fix is applied
  /// unasked.
  bool IsSafe = false;
};

/// A function where a faulty value starts, and the way from there to the fault.
struct Origin {
  std::string Function;
  Location Declared;
  /// The calls from the origin on; the last is the finding's own.
  std::vector<Location> Steps;
  std::string Message;
  std::string Input = {}; ///< What triggers the fault; may be empty.
  std::vector<Note> Notes = {};
  std::string Fingerprint = {};
  /// How many conditions the path passes.
  size_t Conditions = 0;
  backend_tidy::Trigger Trigger = {};
  /// As in flow::Call, for the first and the last of its steps.
  std::vector<Location> InMacros = {};
};

/// Visits each place that \p From names.
void forEachPlace(Origin &From, llvm::function_ref<void(Location &)> Visit);

struct Finding {
  std::string Rule;
  Location Where;
  std::string Function;
  /// Never empty. The first has the shortest path, and speaks for the finding.
  std::vector<Origin> Origins;
  std::vector<Fix> Fixes = {};
  std::string Fingerprint = {};
  /// If it lies in another file, an editor shows it at the call that leaves the
  /// open one.
  bool FollowsPath = false;
  std::optional<Evidence> Verified = {};

  [[nodiscard]] const Origin &lead() const { return Origins.front(); }
};

/// A call that a rule has looked at, as a stack at run time may show it.
struct CallSite {
  Span Extent;
  std::string Callee;   ///< Without its scope.
  std::string Function; ///< The one that holds the call.
};
using CallSites = std::map<Location, CallSite>;

/// Sorts, joins the findings of one rule at one place (a header or template is
/// seen many times), and gives each finding and origin its fingerprint.
void settle(std::vector<Finding> &Findings);

/// Drops the origins that \p Goes names, and the findings that have no other.
/// Returns the number of those.
size_t
dropOrigins(std::vector<Finding> &Findings,
            llvm::function_ref<bool(const Finding &, const Origin &)> Goes);
/// Keeps only the origins that have a step in a file that \p Counts.
void keepPathsThrough(std::vector<Finding> &Findings,
                      llvm::function_ref<bool(const std::string &)> Counts);

} // namespace backend_tidy
