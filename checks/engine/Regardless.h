// Asks that a test of a value hold whatever its unknown operands are.
#pragma once

#include "checks/symbolic/Term.h"

namespace backend_tidy::flow {

/// When \p Test, which is about \p Value, holds for the least and for large
/// values of \p Unknowns. Rounding up to an unknown alignment passes, as it
/// leaves 0 alone; adding or subtracting an unknown does not.
Term holdsRegardless(Terms &T, Term Test, Term Value,
                     llvm::ArrayRef<Term> Unknowns);

} // namespace backend_tidy::flow
