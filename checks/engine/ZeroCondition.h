// Works out when a value is 0 for a known reason, from how it is computed.
#pragma once

#include "checks/symbolic/Subterms.h"

#include <memory>

namespace backend_tidy::flow {

class Ranges;

/// \p Value with 1 for each arm and each factor that \p Keeps does not take.
Term keepParts(Terms &T, Term Value, llvm::function_ref<bool(Term)> Keeps);

/// An unknown number is taken to be positive, and nothing else is assumed of
/// it. So a choice is 0 when the arm that it takes is, a product when a factor
/// is, and an unknown never. Arithmetic does not overflow to 0.
class ZeroCondition {
public:
  /// Any other variable may be 0. Those of \p Sizes are not negative.
  ZeroCondition(Terms &T, llvm::ArrayRef<Term> Unknowns,
                llvm::ArrayRef<Term> Sizes);
  ~ZeroCondition();

  Term of(Term Value);
  /// \p Value with 1 for each arm and each factor that cannot be 0 where \p
  /// Condition holds.
  Term prune(Term Value, Term Condition);

private:
  /// False for most sums and quotients, by their intervals.
  bool mayBeZero(Term Value);
  Term ofArithmetic(Term Value);

  Terms &T;
  llvm::DenseSet<Term> Unknowns;
  /// With each unknown at 1.
  std::unique_ptr<Ranges> Least;
  llvm::DenseMap<Term, Term> Conditions;
};

} // namespace backend_tidy::flow
