// Bounds each term by an interval, given the conditions that bound variables.
#pragma once

#include "checks/symbolic/Term.h"

#include "llvm/IR/ConstantRange.h"

namespace backend_tidy::flow {

/// What a comparison with a constant says of a number.
struct Bound {
  Term Number;
  llvm::ConstantRange Allowed;
};
std::optional<Bound> boundIn(Term Test);
/// That number, or null.
Term boundedBy(Term Test);

class Ranges {
public:
  /// Reads the conditions that Solver::within() makes.
  explicit Ranges(llvm::ArrayRef<Term> Conditions);

  /// Adds that \p Variable lies from \p Min to \p Max. Call it before of().
  void bound(Term Variable, int64_t Min, int64_t Max);

  /// Holds every value that \p T has while those conditions do.
  llvm::ConstantRange of(Term T);

  /// Whether intervals alone show that \p Conditions cannot all hold.
  static bool refute(llvm::ArrayRef<Term> Conditions);

private:
  llvm::ConstantRange compute(Term T);
  /// Learns that \p T lies in \p Allowed, and what follows for its operands.
  /// Returns false if it cannot.
  bool narrow(Term T, const llvm::ConstantRange &Allowed);
  bool narrowTest(Term Test, bool Holds);

  llvm::DenseMap<Term, llvm::ConstantRange> Facts, Known;
  llvm::DenseSet<Term> Visited;
  bool HasLearnt = false;
};

} // namespace backend_tidy::flow
