// Decides whether a value can be zero for a known reason.
#pragma once

#include "checks/engine/SinkPath.h"
#include "checks/engine/SymbolicExecutor.h"
#include "checks/symbolic/Solver.h"

namespace backend_tidy::flow {

struct ZeroAnswer : Answer {
  /// The sources that the zero is computed from, those that are zero first.
  /// Empty for a literal.
  llvm::SmallVector<Term, 2> Causes = {};
};

/// A zero is evidence when it comes from a literal or a source, and stays zero
/// whatever the other, unknown operands are.
class ZeroFinder {
public:
  /// \p IsSource names sources beyond those that the models mark.
  ZeroFinder(AnalysisContext &Ctx, Solver &Solve,
             std::function<bool(Term)> IsSource)
      : Ctx(Ctx), T(Ctx.T), Solve(Solve), IsSource(std::move(IsSource)) {}

  /// Whether the callers of \p Path, or the writers of fields, can change \p
  /// Value.
  [[nodiscard]] bool isOpen(const SinkPath &Path, Term Value) const;
  /// Whether they could yet make it zero.
  bool isPossible(const SinkPath &Path, Term Value);
  /// Whether \p Value can be zero on \p Path. \p Given is a further condition,
  /// or Terms::True.
  ZeroAnswer find(const SinkPath &Path, Term Value, Term Given);
  /// Finds a literal zero that \p Value takes because some source is zero, and
  /// would not take otherwise.
  ZeroAnswer findChosenByEmptiness(Term Condition, Term Value);
  /// What \p Value is computed from, and no known source.
  [[nodiscard]] llvm::SmallVector<Term> unknownsIn(Term Value) const {
    return classify(Value).Unknowns;
  }

private:
  struct Operands {
    llvm::SmallVector<Term> Sources;
    llvm::SmallVector<Term> Unknowns;
  };

  /// \p Assumed is taken as it stands, whatever code out of sight does.
  ZeroAnswer find(Term Condition, Term Value, Term Assumed);
  ZeroAnswer findKnown(const SinkPath &Path, Term Value, Term Condition);
  /// Whether \p Value is zero if code that was left unread gives zeros.
  bool hingesOnUnread(Term Condition, Term Value);
  bool counts(Term Variable, bool IsMarked) const;
  Operands classify(Term Value, const Assignment *Taken = nullptr) const;
  Term areSmall(llvm::ArrayRef<Term> Sources);
  Term isZeroRegardless(Term Value, llvm::ArrayRef<Term> Unknowns);
  Term isZeroByKnownCause(Term Value, llvm::ArrayRef<Term> Unknowns);

  AnalysisContext &Ctx;
  Terms &T;
  Solver &Solve;
  std::function<bool(Term)> IsSource;
};

} // namespace backend_tidy::flow
