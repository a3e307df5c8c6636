// What the rules report.
#pragma once

#include "checks/flow/Location.h"

#include <vector>

namespace backend_tidy {

struct Note {
  Location Where;
  std::string Message;
};

struct Edit {
  std::string File;
  unsigned Offset;
  std::string Replaces; ///< What stood there when the file was analysed.
  std::string Text;
};

struct Fix {
  std::string Description;
  std::vector<Edit> Edits;
  /// Only such a fix is applied unasked.
  bool KeepsBehaviour = false;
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
};

struct Finding {
  std::string Rule;
  Location Where;
  std::string Function;
  /// Never empty. The first has the shortest path, and speaks for the finding.
  std::vector<Origin> Origins;
  std::vector<Fix> Fixes = {};
  std::string Fingerprint = {};
  /// A tool that shows one file at a time puts it where its path leaves that.
  bool FollowsPath = false;

  [[nodiscard]] const Origin &lead() const { return Origins.front(); }
};

/// A place where the analysis did not finish.
struct Gap {
  Location Where;
  std::string Reason;

  auto operator<=>(const Gap &) const = default;
};

/// Sorts, joins the findings of one rule at one place (a header or template is
/// seen many times), and gives each finding and origin its fingerprint.
void settle(std::vector<Finding> &Findings);

} // namespace backend_tidy
