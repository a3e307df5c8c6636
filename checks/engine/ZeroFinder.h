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
  /// \p Value, with 1 for each arm that can never be evidence of a zero.
  [[nodiscard]] Term prune(const SinkPath &Path, Term Value) const {
    return prune(Path, Value, Path.Condition);
  }
  /// Likewise, for each that does not depend on \p Field.
  [[nodiscard]] Term focus(Term Value, Term Field) const;
  /// Likewise, for the literal zeros if only a guess could choose one.
  [[nodiscard]] Term withoutGuessedZeros(const SinkPath &Path,
                                         Term Value) const;
  /// Likewise, for each literal 0 that no size can choose.
  [[nodiscard]] Term withoutFixedZeros(const SinkPath &Path, Term Value) const;
  /// As in PathChecker. The first \p Sizes of \p Values must not be 0.
  [[nodiscard]] std::vector<llvm::SmallVector<Term, 4>>
  causesOf(const SinkPath &Path, size_t Sizes, Detail Level) const;
  /// The variables by which a size from elsewhere could make one of \p Values
  /// 0.
  [[nodiscard]] llvm::SmallVector<Term>
  inputsOf(llvm::ArrayRef<Term> Values) const;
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

  [[nodiscard]] Term prune(const SinkPath &Path, Term Value,
                           Term Condition) const;
  /// The sources and inputs that a widened \p Variable may be computed from.
  [[nodiscard]] llvm::SmallVector<Term> sizesLostIn(Term Variable,
                                                    const Function *In) const;
  /// \p Value, where each widened operand may be any of those. A zero that
  /// comes of one is undecided.
  [[nodiscard]] Term withLostSizes(const SinkPath &Path, Term Value) const;
  [[nodiscard]] bool mayTestSize(const SinkPath &Path, Term Test) const;
  /// \p Assumed is taken as it stands, whatever code out of sight does.
  ZeroAnswer find(Term Condition, Term Value, Term Assumed);
  ZeroAnswer findKnown(const SinkPath &Path, Term Value, Term Condition);
  /// Whether \p Value is zero if code that was left unread gives zeros.
  bool hingesOnUnread(Term Condition, Term Value, const Function *In);
  /// With \p In, also once its callers or a field's writers have had their say.
  bool mayBeEvidence(Term Variable, bool IsMarked, const Function *In) const;
  bool counts(Term Variable, bool IsMarked) const;
  Operands classify(Term Value, const Assignment *Taken = nullptr) const;
  Term areSmall(llvm::ArrayRef<Term> Sources);

  AnalysisContext &Ctx;
  Terms &T;
  Solver &Solve;
  std::function<bool(Term)> IsSource;
};

} // namespace backend_tidy::flow
