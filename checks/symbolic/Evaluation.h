// Computes terms for given values of their variables.
#pragma once

#include "checks/symbolic/Subterms.h"

#include "llvm/ADT/SetVector.h"

namespace backend_tidy::flow {

/// Values of variables. One that is left out has the value 1.
struct Assignment : llvm::DenseMap<Term, int64_t> {
  using DenseMap::DenseMap;

  [[nodiscard]] int64_t valueOr(Term Variable, int64_t Otherwise) const {
    const auto Found = find(Variable);
    return Found == end() ? Otherwise : Found->second;
  }
};

/// The stand-in for an address: not null, and unlike any other.
int64_t addressValue(Term Address);

/// Terms laid out flat, and kept up to date as their variables change.
class Evaluation {
public:
  Evaluation(llvm::ArrayRef<Term> Roots, const Assignment &Initial);

  [[nodiscard]] llvm::ArrayRef<Term> variables() const { return Variables; }
  [[nodiscard]] size_t size() const { return Cells.size(); }
  /// How many terms have been computed.
  [[nodiscard]] size_t work() const { return Work; }
  [[nodiscard]] llvm::ArrayRef<Term> falseRoots() const {
    return FalseRoots.getArrayRef();
  }

  void set(Term Variable, int64_t Value);
  /// The value of a root, or of any part of one.
  [[nodiscard]] int64_t operator[](Term Part) const {
    return Cells[Slots.at(Part)].Value;
  }

private:
  /// Stands after its operands.
  struct Cell {
    Term Computed;
    int64_t Value = 0;
    std::array<unsigned, 3> Operands = {};
    llvm::SmallVector<unsigned, 2> Users = {};
    bool IsRoot = false;
    bool IsStale = false;
  };
  unsigned add(Term T, const Assignment &Initial);
  int64_t compute(const Cell &C);

  llvm::DenseMap<Term, unsigned> Slots;
  std::vector<Cell> Cells;
  std::vector<Term> Variables;
  llvm::SetVector<Term> FalseRoots;
  size_t Work = 0;
};

int64_t evaluate(Term Root, const Assignment &Known);

} // namespace backend_tidy::flow
