// Applies the safe fixes.
#pragma once

#include "checks/rules/Finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace backend_tidy {

/// By file.
using SafeFixes = std::map<llvm::StringRef, std::vector<const Fix *>>;
SafeFixes safeFixesOf(llvm::ArrayRef<Finding> Findings);

struct FixedText {
  std::string Text;
  size_t Applied;
};
/// A fix is left out if it no longer fits, or collides with an earlier one.
FixedText withFixes(llvm::StringRef Text, llvm::ArrayRef<const Fix *> Fixes);

/// Returns how many fixes were applied. Each file is replaced in one step, or
/// left as it was; one that cannot be written does not hold up the others.
llvm::Expected<size_t> applyFixes(llvm::ArrayRef<Finding> Findings);

} // namespace backend_tidy
