// Tells which inputs a term comes from, in sets of a bounded size.
#pragma once

#include "checks/symbolic/Subterms.h"

namespace backend_tidy::flow {

/// Whether \p Place holds what came from outside, and nothing has computed.
bool isInput(Term Place);

/// The sets are ordered by age, and live as long as this does.
class Provenance {
public:
  /// The inputs that the number \p Value is computed from, with their marks as
  /// sources. Those that only choose between its arms are left out.
  llvm::ArrayRef<Term> operandsOf(Term Value);
  /// All that \p Value depends on.
  llvm::ArrayRef<Term> inputsOf(Term Value);
  /// Those of them that it tests for 0.
  llvm::ArrayRef<Term> testedIn(Term Value);
  /// The least known of the unknown operands of \p Value.
  UnknownKind kindOf(Term Value);

  llvm::ArrayRef<Term> join(llvm::ArrayRef<Term> Left,
                            llvm::ArrayRef<Term> Right);

private:
  using Set = llvm::ArrayRef<Term>;
  /// Equal sets share their memory.
  Set intern(Set Members);

  llvm::BumpPtrAllocator Sets;
  llvm::DenseSet<Set> Interned;
  llvm::DenseMap<std::pair<const Term *, const Term *>, Set> Joins;
  llvm::DenseMap<Term, Set> Operands, Inputs, Tested;
  llvm::DenseMap<Term, UnknownKind> Kinds;
};

} // namespace backend_tidy::flow
