// Tells what a solver would have to guess about numbers that nothing is known
// of.
#pragma once

#include "checks/engine/SinkPath.h"
#include "checks/engine/SymbolicExecutor.h"
#include "checks/symbolic/Solver.h"

namespace backend_tidy::flow {

/// When \p Condition holds, however the tests that widening has lost end.
Term whateverIsWidened(Terms &T, Term Condition);

/// Booleans, elements and the numbers that a function takes directly are no
/// guesses: any of their values is ordinary.
class Assumptions {
public:
  /// IsOpen tells the variables that a caller may yet give a value.
  using Predicate = llvm::function_ref<bool(Term)>;

  Assumptions(AnalysisContext &Ctx, Predicate IsSource, const SinkPath &Path);

  /// Whether an unknown field says that a loop goes on, as \p Test asks. Code
  /// that treats each round by itself knows how many there are.
  [[nodiscard]] bool isRound(Term Test, Predicate IsOpen) const;

  /// When no unknown number in \p Value is 0, no pointer in a field is null,
  /// and a mask of which it tests several bits has one of them.
  Term arePositive(Solver &Solve, Term Value, Predicate IsOpen) const;

  /// Whether \p Value is zero in \p Found only for how unknown numbers compare,
  /// as when they leave a loop no round or match no case of a switch.
  [[nodiscard]] bool orderDecides(Term Value, const Assignment &Found) const;

private:
  [[nodiscard]] bool isSize(Term Variable) const;
  [[nodiscard]] bool isUnknown(Term Number) const;
  [[nodiscard]] bool isUnknownField(Term Variable) const;

  AnalysisContext &Ctx;
  Terms &T;
  Predicate IsSource;
  llvm::DenseSet<Term> Marked; ///< The inputs that are read as sources.
};

} // namespace backend_tidy::flow
