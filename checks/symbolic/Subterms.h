// Looks inside terms.
#pragma once

#include "checks/symbolic/Term.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace backend_tidy::flow {

/// The place that \p Place is a part of, or is reached through; else null.
Term parentOf(Term Place);
/// The outermost place that \p Place is reached through.
Term rootOf(Term Place);
/// \p Value without the conversions and marks of a source around it.
Term bareValue(Term Value);

/// Calls \p Enter once per subterm, and descends where it returns true.
void walk(llvm::ArrayRef<Term> Roots, llvm::function_ref<bool(Term)> Enter);
/// The operands of nested conjunctions.
llvm::SmallVector<Term> conjunctsOf(Term Condition);
/// \p Value, and all that it chooses between, inner choices included.
llvm::SmallVector<Term> armsOf(Term Value);

/// These look at all that \p Roots are computed from, but not inside variables.
/// @{
void forEachPart(llvm::ArrayRef<Term> Roots,
                 llvm::function_ref<void(Term)> Visit);
llvm::SmallVector<Term> variablesIn(llvm::ArrayRef<Term> Roots);
/// The variables that code which was left unread has computed.
llvm::SmallVector<Term> unreadIn(llvm::ArrayRef<Term> Roots);
bool hasPart(llvm::ArrayRef<Term> Roots, Term Wanted);
/// Stops once it is past \p Limit.
size_t countParts(llvm::ArrayRef<Term> Roots, size_t Limit);
/// @}

} // namespace backend_tidy::flow
