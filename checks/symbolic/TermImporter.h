// Carries terms from one context to another.
#pragma once

#include "checks/symbolic/Term.h"

namespace backend_tidy::flow {

/// Copies terms into other Terms, where their objects and unknowns are new.
class TermImporter {
public:
  TermImporter(Terms &Into, const Terms &From) : Into(Into), From(From) {}

  Term operator()(Term Foreign);

private:
  Terms &Into;
  const Terms &From;
  llvm::DenseMap<Term, Term> Done;
};

} // namespace backend_tidy::flow
