// Chooses rules by name, as `checks` and `--checks` do.
#pragma once

#include "checks/rules/Rules.h"

#include "llvm/Support/Error.h"

namespace backend_tidy {

std::vector<const Rule *> allRules();
llvm::Expected<const Rule *> findRule(llvm::StringRef Name);

/// Applies globs, separated by commas or spaces, from left to right. A list
/// that opens with a `-glob` takes from \p Inherited; any other starts with no
/// rule.
llvm::Expected<std::vector<const Rule *>>
selectRules(llvm::StringRef Globs, llvm::ArrayRef<const Rule *> Inherited);

} // namespace backend_tidy
