// Carries terms from one context to another.
#pragma once

#include "checks/symbolic/Term.h"

namespace backend_tidy::flow {

/// Copies terms into other Terms, where their objects and unknowns are new.
class TermImporter {
public:
  TermImporter(Terms &Into, const Terms &From) : Into(Into), From(From) {}

  /// Gives the value of a parameter, or of what an imported pointer points to.
  using Binder = llvm::function_ref<Term(const Node &Place)>;

  /// With \p Bind, what its values allow is simplified.
  Term operator()(Term Foreign, Binder Bind = {});

private:
  Terms &Into;
  const Terms &From;
  llvm::DenseMap<Term, Term> Done;
};

} // namespace backend_tidy::flow
