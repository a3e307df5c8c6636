// Bounds each term by an interval, given the conditions that bound variables.
#pragma once

#include "checks/symbolic/Term.h"

#include "llvm/IR/ConstantRange.h"

namespace backend_tidy::flow {

class Ranges {
public:
  /// Reads the conditions that Solver::within() makes.
  explicit Ranges(llvm::ArrayRef<Term> Conditions);

  /// Holds every value that \p T has while those conditions do.
  llvm::ConstantRange of(Term T);

private:
  llvm::ConstantRange compute(Term T);

  llvm::DenseMap<Term, llvm::ConstantRange> Known;
};

} // namespace backend_tidy::flow
