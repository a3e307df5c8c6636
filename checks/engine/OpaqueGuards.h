// Keeps a finding from resting on code that was out of sight.
#pragma once

#include "checks/symbolic/Solver.h"

namespace backend_tidy::flow {

/// Conditions that must all hold.
struct Question {
  Term Path;
  Term Fault;
  Term Given; ///< Is taken as it stands.
};

/// Looks for a solution that holds whatever the possible guards answer. Those
/// are functions without a body that are handed one of \p Subjects, or that run
/// only when one is 0, as the making of an error does. The answer is undecided
/// if only the budget or a missing header has hidden such a function.
Answer solveDespiteUnseenGuards(Terms &T, Solver &Solve, const Question &Asked,
                                llvm::ArrayRef<Term> Subjects);

} // namespace backend_tidy::flow
