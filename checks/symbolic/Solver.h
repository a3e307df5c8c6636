// Decides whether conditions can hold together, and for which values.
#pragma once

#include "checks/symbolic/Evaluation.h"

#include <memory>

namespace backend_tidy::flow {

enum class Truth : uint8_t { No, Yes, Undecided };

struct Answer {
  Truth Holds = Truth::No;
  Assignment Values = Assignment();
};

/// The conjuncts of \p Condition that have a variable in common with \p Values.
Term conditionsOn(Terms &T, Term Condition, llvm::ArrayRef<Term> Values);

class BitVectorSolver;

class Solver {
public:
  /// \p Limit bounds one question, in Z3's resource units.
  Solver(Terms &T, unsigned Limit);
  ~Solver();

  Answer solve(Term Condition);
  /// False only if it cannot hold. Far cheaper than solve() on a large one.
  bool mayHold(Term Condition);
  /// \p Fault is asked alone first: it is the smaller question, and paths
  /// often differ only in their \p Condition.
  bool mayHold(Term Fault, Term Condition) {
    return mayHold(Fault) && mayHold(T.both(Fault, Condition));
  }
  /// Steps spent so far.
  [[nodiscard]] uint64_t spent() const { return Spent; }
  /// Questions that no earlier answer has settled, and those that went to Z3.
  uint64_t Calls = 0, Z3Calls = 0;

  /// The condition Min <= Variable <= Max, in the form that is solved fastest.
  Term within(Term Variable, int64_t Min, int64_t Max);

private:
  Term addAxioms(Term Condition);
  Term productAxiom(Term Product, llvm::ArrayRef<Term> Variables);
  Term indexAxiom(Term Left, Term Right);
  llvm::SmallVector<Term> boundFactors(llvm::ArrayRef<Term> Conditions);
  /// Nothing if two conjuncts contradict each other outright.
  std::optional<std::vector<llvm::SmallVector<Term>>> groupsOf(Term Condition);
  bool refutesOutline(llvm::ArrayRef<Term> Group);
  bool refutes(llvm::ArrayRef<Term> Group);
  const Answer &solveGroup(llvm::ArrayRef<Term> Conditions);
  Answer solveExactly(llvm::ArrayRef<Term> Conditions, size_t Size);

  Terms &T;
  unsigned Limit;
  uint64_t Spent = 0;
  std::unique_ptr<BitVectorSolver> Exact;
  llvm::DenseMap<Term, Answer> Answers;
  /// The latest solutions. The next question is usually much like the last.
  Assignment Hints;
};

} // namespace backend_tidy::flow
