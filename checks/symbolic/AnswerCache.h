// Keeps Z3's answers for all threads, as the paths to different sinks often ask
// the same of different variables.
#pragma once

#include "checks/symbolic/Solver.h"

namespace backend_tidy::flow {

/// Calls \p Solve unless an earlier question has had the same arithmetic and
/// the same \p Effort. Its answer must depend on nothing else.
Answer cachedAnswer(llvm::ArrayRef<Term> Conditions, unsigned Effort,
                    llvm::function_ref<Answer()> Solve);

} // namespace backend_tidy::flow
