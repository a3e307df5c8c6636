// Looks inside terms.
#pragma once

#include "checks/symbolic/Term.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"

namespace backend_tidy::flow {

/// The place that \p Place is a part of, or is reached through; else null.
Term parentOf(Term Place);
/// The outermost place that \p Place is reached through.
Term rootOf(Term Place);
bool isReachedThrough(Term Place, Term Object);
/// \p Value without the conversions and marks of a source around it.
Term bareValue(Term Value);

/// Calls \p Enter once per subterm, and descends where it returns true.
void walk(llvm::ArrayRef<Term> Roots, llvm::function_ref<bool(Term)> Enter);
/// The operands of nested conjunctions.
llvm::SmallVector<Term> conjunctsOf(Term Condition);
/// \p Value, and all that it chooses between, inner choices included.
llvm::SmallVector<Term> armsOf(Term Value);
/// \p Tree with each arm passed through \p Change; shared parts stay shared.
Term mapArms(Terms &T, Term Tree, llvm::function_ref<Term(Term)> Change);

/// The number that \p Test compares with 0 or 1, or null.
Term testedForZero(Term Test);
/// Whether \p Root has at most \p Limit parts, those of its variables too.
bool isSmall(Term Root, size_t Limit);

/// The keys that are written in an aggregate, and what they are written to.
struct Layers {
  llvm::SetVector<Term> Keys, Bases;
  llvm::SmallVector<Term> Updates;
  size_t Parts = 0;

  /// What each key is given, on any path.
  [[nodiscard]] llvm::DenseMap<Term, llvm::SmallVector<Term, 2>>
  valuesByKey() const;
};
/// Stops once it has seen \p Limit parts.
Layers layersOf(Term Aggregate, size_t Limit = SIZE_MAX);

/// These look at all that \p Roots are computed from, but not inside variables.
/// @{
void forEachPart(llvm::ArrayRef<Term> Roots,
                 llvm::function_ref<void(Term)> Visit);
llvm::SmallVector<Term> variablesIn(llvm::ArrayRef<Term> Roots);
/// Those of them that do not only choose between arms.
llvm::SmallVector<Term> operandsIn(Term Value);
/// The variables that code which was left unread has computed.
llvm::SmallVector<Term> unreadIn(llvm::ArrayRef<Term> Roots);
bool hasPart(llvm::ArrayRef<Term> Roots, Term Wanted);
/// Stops once it is past \p Limit.
size_t countParts(llvm::ArrayRef<Term> Roots, size_t Limit);
/// @}

} // namespace backend_tidy::flow
