// Splits a question that is too hard into smaller ones.
#pragma once

#include "checks/symbolic/Term.h"

namespace backend_tidy::flow {

/// Conditions of which one holds just when \p Condition does, or none if it has
/// no test to split on. They split the values of the number that most of its
/// branches test, such as the length that each round of a loop is compared
/// with. In each case those branches are decided.
llvm::SmallVector<Term> casesOf(Terms &T, Term Condition);

} // namespace backend_tidy::flow
