// Computes terms for given values of their variables.
#pragma once

#include "checks/flow/Term.h"

namespace backend_tidy::flow {

/// Values of variables. One that is left out has the value 1.
using Assignment = llvm::DenseMap<Term, int64_t>;

/// The stand-in for an address: not null, and unlike any other.
int64_t addressValue(Term Address);

/// Terms laid out flat, to be computed many times.
class Evaluation {
public:
  explicit Evaluation(llvm::ArrayRef<Term> Roots);

  [[nodiscard]] llvm::ArrayRef<Term> variables() const { return Variables; }
  [[nodiscard]] size_t size() const { return Steps.size(); }
  void set(Term Variable, int64_t Value) { Values[Slots.at(Variable)] = Value; }
  void set(const Assignment &Known);
  void run();
  /// The value of a root or of any part of one, as of the last run().
  [[nodiscard]] int64_t operator[](Term Part) const {
    return Values[Slots.at(Part)];
  }

private:
  struct Step {
    Term Computed;
    unsigned Result;
    std::array<unsigned, 3> Operands;
  };
  unsigned add(Term T);

  llvm::DenseMap<Term, unsigned> Slots;
  std::vector<int64_t> Values;
  std::vector<Step> Steps;
  std::vector<Term> Variables;
};

int64_t evaluate(Term Root, const Assignment &Known);

} // namespace backend_tidy::flow
