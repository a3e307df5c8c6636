// What large conditions say about the few most telling tests in them.
#pragma once

#include "checks/symbolic/Provenance.h"

#include <bitset>

namespace backend_tidy::flow {

/// Has a row for each way in which the chosen tests can turn out. Every other
/// test may turn out either way, in each row.
class TruthTable {
public:
  static constexpr unsigned Columns = 8;
  using Rows = std::bitset<1U << Columns>;
  struct Bounds {
    Rows Must, May;
  };

  /// Chooses among the tests in \p Conditions: of numbers against zero first,
  /// then the other small ones, the earliest first.
  TruthTable(Terms &T, Provenance &From, llvm::ArrayRef<Term> Conditions);

  /// The rows in which one of the conditions holds for sure, and in which it
  /// may.
  Bounds of(Term Condition);
  /// The condition that holds in just these rows.
  Term formula(const Rows &Holding, unsigned Column = 0);
  /// A new stand-in for the tests that were not chosen.
  Term rest();

  /// Whether one of them asks if a size is 0.
  [[nodiscard]] bool losesSizes() const { return !Emptied.empty(); }

private:
  /// \p Test as a choice between smaller tests, or itself.
  Term unfold(Term Test);

  Terms &T;
  llvm::SmallVector<Term, Columns> Chosen;
  /// What the other tests may guard, and what they may find empty.
  llvm::ArrayRef<Term> Guarded, Emptied;
  llvm::DenseMap<Term, Bounds> Known;
};

} // namespace backend_tidy::flow
