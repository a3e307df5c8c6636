// Finds solutions by repairing one false condition at a time. It cannot prove
// that there is none, but is far faster than Z3 on products and quotients.
#pragma once

#include "checks/flow/Evaluation.h"

namespace backend_tidy::flow {

/// Adds the work done to \p Steps. The result is the same on every run.
std::optional<Assignment> guessSolution(llvm::ArrayRef<Term> Conditions,
                                        uint64_t &Steps);

/// Moves the values of a solution towards 1 and 0, so that it reads well.
void simplifySolution(llvm::ArrayRef<Term> Conditions, Assignment &Solution);

} // namespace backend_tidy::flow
