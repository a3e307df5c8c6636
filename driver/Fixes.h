// Applies the fixes that keep behaviour.
#pragma once

#include "checks/Finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace backend_tidy {

/// Returns how many fixes were applied. Each file is replaced in one step, or
/// left as it was; one that cannot be written does not hold up the others.
llvm::Expected<size_t> applyFixes(llvm::ArrayRef<Finding> Findings);

} // namespace backend_tidy
