// Decides whether conditions can hold together, and for which values.
#pragma once

#include "checks/symbolic/Evaluation.h"

#include <unordered_map>

namespace backend_tidy::flow {

enum class Truth : uint8_t { No, Yes, Undecided };

struct Answer {
  Truth Holds = Truth::No;
  Assignment Values = Assignment();
};

/// The conjuncts of \p Condition that have a variable in common with \p Values.
Term conditionsOn(Terms &T, Term Condition, llvm::ArrayRef<Term> Values);

class Solver {
public:
  /// \p Limit bounds one question, in Z3's resource units.
  Solver(Terms &T, unsigned Limit) : T(T), Limit(Limit) {}

  Answer solve(Term Condition) { return solve(Condition, std::nullopt); }
  /// False only if it cannot hold. Far cheaper than solve() on a large one.
  bool mayHold(Term Condition);
  /// As mayHold(), but Z3 gets only small questions. \p Fault is asked alone
  /// first, as paths often differ only in their \p Condition.
  bool isPlausible(Term Fault, Term Condition) {
    return isPlausible(Fault) && isPlausible(T.both(Fault, Condition));
  }
  bool isPlausible(Term Condition);
  /// Steps spent so far.
  [[nodiscard]] uint64_t spent() const { return Spent; }
  /// Questions that no earlier answer has settled, and those that went to Z3.
  uint64_t Calls = 0, Z3Calls = 0;

  /// The condition Min <= Variable <= Max, in the form that is solved fastest.
  Term within(Term Variable, int64_t Min, int64_t Max);

private:
  /// \p SplitsUntil is the value of spent() past which no case is begun.
  Answer solve(Term Condition, std::optional<uint64_t> SplitsUntil);
  Answer solveByCases(llvm::ArrayRef<Term> Group, uint64_t Until);
  Term addAxioms(Term Condition);
  Term productAxiom(Term Product, llvm::ArrayRef<Term> Variables);
  Term indexAxiom(Term Left, Term Right);
  llvm::SmallVector<Term> boundFactors(llvm::ArrayRef<Term> Conditions);
  /// Nothing if two conjuncts contradict each other outright.
  std::optional<std::vector<llvm::SmallVector<Term>>> groupsOf(Term Condition);
  bool refutesOutline(llvm::ArrayRef<Term> Group);
  bool isCheaplyRefuted(llvm::ArrayRef<Term> Group);
  bool refutes(llvm::ArrayRef<Term> Group);
  const Answer &solveGroup(llvm::ArrayRef<Term> Conditions);
  Answer solveExactly(llvm::ArrayRef<Term> Conditions, size_t Size);
  /// Unless it \p Persists, Z3 makes only a short attempt to refute.
  Answer askZ3(llvm::ArrayRef<Term> Bounded, size_t Size, bool Persists = true);

  Terms &T;
  unsigned Limit;
  uint64_t Spent = 0;
  std::unordered_map<Term, Answer> Answers;
  llvm::DenseMap<Term, bool> Plausible;
  /// The latest solutions. The next question is usually much like the last.
  Assignment Hints;
};

} // namespace backend_tidy::flow
