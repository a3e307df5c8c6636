// Recognises an origin in another version of the project.
#pragma once

#include "checks/rules/Finding.h"

#include "llvm/ADT/ArrayRef.h"

#include <set>

namespace backend_tidy {

class SourceText;

/// What is left of an origin when lines and folders are forgotten.
struct BaselineKey {
  std::string Fingerprint;
  /// A hash of the calls at both ends of its path, without spacing and
  /// comments. It only tells apart keys that names leave in doubt.
  std::string Code;
  std::string Rule;
  std::string Sink, Origin; ///< Names of functions.
  /// The finding, or else the line of a baseline.
  Location Where;
};

std::vector<BaselineKey> baselineKeysOf(llvm::ArrayRef<Finding> Findings,
                                        SourceText &Text);

struct Comparison {
  /// The fingerprints of the current keys that an earlier one accounts for.
  std::set<std::string> Known;
  /// The earlier keys that account for none.
  std::vector<BaselineKey> Stale;
};

/// Each earlier key accounts for one current key at most. \p Functions names
/// those that there are now, which have therefore not moved.
Comparison compare(llvm::ArrayRef<BaselineKey> Current,
                   llvm::ArrayRef<BaselineKey> Earlier,
                   const std::set<std::string> &Functions);

} // namespace backend_tidy
