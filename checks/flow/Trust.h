// Keeps a finding from resting on code that was out of sight.
#pragma once

#include "checks/flow/Solver.h"

namespace backend_tidy::flow {

/// Solves \p Condition for values under which it holds whatever is answered by
/// unseen code that was handed one of \p Subjects, since that may be a guard.
/// The answer is undecided where only code skipped for the budget is in the
/// way.
/// \p Given must hold too, and is taken as it stands.
Answer solveDespiteUnseenGuards(Terms &T, Solver &Solve, Term Condition,
                                llvm::ArrayRef<Term> Subjects, Term Given);

} // namespace backend_tidy::flow
