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

/// Solves for values that do whatever a possible guard answers. That is unseen
/// code that was handed one of \p Subjects, or that runs only where they are 0,
/// as the making of an error does. The answer is undecided where only code
/// that was left unread is in the way.
Answer solveDespiteUnseenGuards(Terms &T, Solver &Solve, const Question &Asked,
                                llvm::ArrayRef<Term> Subjects);

} // namespace backend_tidy::flow
