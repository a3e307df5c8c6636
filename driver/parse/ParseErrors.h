// Picks from a file's errors those that are worth the user's time.
#pragma once

#include "checks/Gap.h"
#include "checks/flow/Function.h"
#include "driver/project/Overlay.h"

namespace backend_tidy {

/// Gives each loss the errors that lie in it.
void attachErrors(llvm::MutableArrayRef<flow::Loss> Losses,
                  llvm::ArrayRef<Gap> Errors);

/// Each header that is missing or cannot be read, or else the first error.
/// \p LackingLibrary is where a library that the rules rely on is undeclared.
std::vector<Gap> rootCauses(llvm::ArrayRef<Gap> Errors,
                            const std::optional<Location> &LackingLibrary,
                            const Overlay &Tree);

} // namespace backend_tidy
