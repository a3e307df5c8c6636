// Finds solutions by repairing one false condition at a time. It cannot prove
// that there is none, but is far faster than Z3 on products and quotients.
#pragma once

#include "checks/symbolic/Evaluation.h"

namespace backend_tidy::flow {

/// Starts from \p Hints, and ends with values as near to 1 and 0 as it finds,
/// so that they read well. Adds its work to \p Steps. Repeats from run to run.
std::optional<Assignment> guessSolution(llvm::ArrayRef<Term> Conditions,
                                        const Assignment &Hints,
                                        uint64_t &Steps);

} // namespace backend_tidy::flow
