// Picks from a file's errors those that are worth the user's time.
#pragma once

#include "checks/ir/Function.h"
#include "checks/rules/Incomplete.h"
#include "driver/support/Overlay.h"

namespace backend_tidy {

/// Gives each loss the errors that lie in it.
void attachErrors(llvm::MutableArrayRef<flow::LostCode> Losses,
                  llvm::ArrayRef<Incomplete> Errors);

/// Each header that is missing or cannot be read, or else the first error.
/// \p LackingLibrary is where a library that the rules rely on is undeclared.
std::vector<Incomplete>
rootCauses(llvm::ArrayRef<Incomplete> Errors,
           const std::optional<Location> &LackingLibrary, const Overlay &Tree);

} // namespace backend_tidy
