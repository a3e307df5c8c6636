// Recognises an origin in another version of the project.
#pragma once

#include "checks/Finding.h"

#include "llvm/ADT/ArrayRef.h"

#include <set>

namespace backend_tidy {

class SourceText;

/// What is left of an origin when lines and folders are forgotten.
struct Mark {
  std::string Fingerprint;
  /// A hash of the calls at both ends of its path, without spacing and
  /// comments. It only tells apart marks that names leave in doubt.
  std::string Code;
  std::string Rule;
  std::string Sink, Origin; ///< Names of functions.
  /// The finding, or else the line of a baseline.
  Location Where;
};

std::vector<Mark> marksOf(llvm::ArrayRef<Finding> Findings, SourceText &Text);

struct Comparison {
  /// The fingerprints of the current marks that an earlier one accounts for.
  std::set<std::string> Known;
  /// The earlier marks that account for none.
  std::vector<Mark> Stale;
};

/// Each earlier mark accounts for one current mark at most. \p Functions names
/// those that there are now, which have therefore not moved.
Comparison compare(llvm::ArrayRef<Mark> Current, llvm::ArrayRef<Mark> Earlier,
                   const std::set<std::string> &Functions);

} // namespace backend_tidy
