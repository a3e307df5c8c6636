#include "checks/flow/Evaluation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace backend_tidy::flow {

/// Operations spent on guessing; the solver proper takes about as long.
constexpr size_t GuessingBudget = 200'000;
constexpr size_t MaxCandidates = 20;
constexpr std::array<int64_t, 5> PlainValues{1, 0, 2, 3, 4};

int64_t addressValue(Term Address) {
  if (Address->is(Op::Function))
    return Address->Value;
  return (int64_t{1} << 48) + (int64_t{Address->Id} << 12);
}

Evaluation::Evaluation(ArrayRef<Term> Roots) {
  for (Term Root : Roots)
    add(Root);
}

unsigned Evaluation::add(Term T) {
  if (const auto Known = Slots.find(T); Known != Slots.end())
    return Known->second;
  int64_t Initial = 1;
  if (T->isVariable()) {
    Variables.push_back(T);
  } else if (T->Kind < Op::Source) {
    Initial = T->isConstant() ? T->Value : addressValue(T);
  } else {
    Step S{T, 0, {}};
    for (const auto [Operand, Slot] : zip(T->Operands, S.Operands))
      Slot = Operand ? add(Operand) : 0;
    S.Result = Values.size();
    Steps.push_back(S);
  }
  Values.push_back(Initial);
  return Slots[T] = Values.size() - 1;
}

void Evaluation::set(const Assignment &Known) {
  for (Term Variable : Variables)
    set(Variable, Known.lookup_or(Variable, 1));
}

void Evaluation::run() {
  for (const Step &S : Steps) {
    const int64_t A = Values[S.Operands[0]];
    const int64_t B = Values[S.Operands[1]];
    int64_t &Result = Values[S.Result];
    switch (S.Computed->Kind) {
    case Op::Source:
      Result = A;
      break;
    case Op::Choice:
      Result = A != 0 ? B : Values[S.Operands[2]];
      break;
    case Op::Convert:
      Result = wrap(A, S.Computed->Fits);
      break;
    case Op::Not:
      Result = A == 0;
      break;
    default:
      Result = fold(S.Computed->Kind, A, B);
    }
  }
}

int64_t evaluate(Term Root, const Assignment &Known) {
  Evaluation E(Root);
  E.set(Known);
  E.run();
  return E[Root];
}

static size_t countFalse(Evaluation &E, ArrayRef<Term> Conditions) {
  E.run();
  return count_if(Conditions, [&](Term C) { return E[C] == 0; });
}

/// The variables of \p Condition, and the values that may satisfy it.
static void collectMoves(Term Condition, SmallVectorImpl<Term> &Variables,
                         SmallSetVector<int64_t, MaxCandidates> &Candidates) {
  Candidates.insert_range(PlainValues);
  walk(Condition, [&](Term T) {
    if (T->isVariable())
      Variables.push_back(T);
    else if (T->is(Op::Function))
      Candidates.insert(addressValue(T));
    else if (T->isConstant() && Candidates.size() < MaxCandidates)
      Candidates.insert_range(std::array{T->Value, fold(Op::Add, T->Value, 1)});
    return T->Kind >= Op::Source;
  });
}

std::optional<Assignment> guessSolution(ArrayRef<Term> Conditions) {
  Evaluation E(Conditions);
  size_t Spent = 0;
  // Each round changes the one variable that leaves fewest conditions false.
  for (size_t Failing = countFalse(E, Conditions); Failing != 0;) {
    SmallVector<Term> Variables;
    SmallSetVector<int64_t, MaxCandidates> Candidates;
    collectMoves(*find_if(Conditions, [&](Term C) { return E[C] == 0; }),
                 Variables, Candidates);
    std::optional<std::pair<Term, int64_t>> Best;
    for (Term Variable : Variables) {
      const int64_t Old = E[Variable];
      for (const int64_t Candidate : Candidates) {
        if (Failing == 0 || (Spent += E.size()) > GuessingBudget)
          break;
        E.set(Variable, Candidate);
        if (const size_t Left = countFalse(E, Conditions); Left < Failing) {
          Failing = Left;
          Best = {Variable, Candidate};
        }
      }
      E.set(Variable, Old);
    }
    if (!Best)
      return std::nullopt;
    E.set(Best->first, Best->second);
    E.run();
  }
  Assignment Solution;
  for (Term Variable : E.variables())
    Solution[Variable] = E[Variable];
  return Solution;
}

void simplifySolution(ArrayRef<Term> Conditions, Assignment &Solution) {
  Evaluation E(Conditions);
  E.set(Solution);
  size_t Spent = 0;
  for (Term Variable : E.variables()) {
    int64_t &Value = Solution.try_emplace(Variable, 1).first->second;
    for (const int64_t Plain : PlainValues) {
      if (Plain == Value || (Spent += E.size()) > 10 * GuessingBudget)
        break;
      E.set(Variable, Plain);
      if (countFalse(E, Conditions) == 0) {
        Value = Plain;
        break;
      }
    }
    E.set(Variable, Value);
  }
}

} // namespace backend_tidy::flow
