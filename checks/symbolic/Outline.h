// Cuts large conditions down to their top, where a contradiction usually
// lies.
#pragma once

#include "checks/symbolic/Term.h"

namespace backend_tidy::flow {

/// \p Conditions, with a free variable for each product, and for each term that
/// lies \p Depth operators below all of them. It holds whenever they do.
Term outlineOf(Terms &T, llvm::ArrayRef<Term> Conditions, unsigned Depth);

} // namespace backend_tidy::flow
