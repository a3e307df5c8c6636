// Replaces a large term by a small one that can take all of its values.
#pragma once

#include "checks/symbolic/Provenance.h"

#include <memory>

namespace backend_tidy::flow {

class Ranges;

/// What it leaves out becomes an unknown of the kind Widened, which names the
/// inputs that were lost with it.
class Widening {
public:
  /// A term of up to \p Limit parts stays as it is.
  Widening(Terms &T, Provenance &From, size_t Limit);
  ~Widening();

  /// A number, an address or an aggregate.
  Term value(Term Exact);
  /// A condition that holds whenever \p Exact does, with about \p Room parts.
  /// Short tests are kept first, and among them those that bear on \p Values.
  Term slice(Term Exact, llvm::ArrayRef<Term> Values, size_t Room);

  /// Past a budget of steps, which this renews, it keeps only provenance.
  void renew();

private:
  [[nodiscard]] bool isSpent() const;
  Term widen(Term Exact);
  Term condition(Term Exact);
  /// What follows from \p Exact for its most useful tests.
  Term weaken(Term Exact);
  /// Keeps the arms that can be evidence, and roughly when each is taken.
  Term choice(Term Exact, llvm::ArrayRef<Term> Parts);
  /// One value that stands for all of \p Arms.
  Term merge(llvm::ArrayRef<Term> Arms);
  Term aggregate(Term Exact);
  /// \p Aggregate as it was before any of its keys was written.
  Term unwritten(Term Aggregate);
  /// An unknown that keeps only the provenance and the interval of \p Lost.
  Term forget(llvm::ArrayRef<Term> Lost);

  Terms &T;
  Provenance &From;
  size_t Limit;
  uint64_t Start = T.spent();
  std::unique_ptr<Ranges> Intervals;
  llvm::DenseMap<Term, Term> Done, Weakened, Unwritten;
};

} // namespace backend_tidy::flow
