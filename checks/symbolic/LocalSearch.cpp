#include "checks/symbolic/LocalSearch.h"

#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"

#include <random>

using namespace llvm;

namespace backend_tidy::flow {

namespace {

/// A wish that a term had another value.
struct Goal {
  Term Of;
  int64_t Wanted;
};

/// Passes a goal down, through one operand of each term, to a variable.
class Propagation {
public:
  explicit Propagation(const Evaluation &Values) : E(Values) {}

  std::optional<Goal> toVariable(Goal G) {
    while (!G.Of->isVariable()) {
      if (!G.Of->isComputed())
        return std::nullopt;
      G = step(G);
    }
    return G;
  }

  /// A number from 0 up to, but without, \p End.
  int64_t pick(size_t End) { return static_cast<int64_t>(Random() % End); }

private:
  Goal step(Goal G) {
    const auto [A, B, C] = G.Of->Operands;
    switch (G.Of->Kind) {
    case Op::Source:
    case Op::Convert:
      return {A, G.Wanted};
    case Op::Not:
      return {A, G.Wanted == 0};
    case Op::And:
    case Op::Or: {
      const bool AIsWrong = E[A] != G.Wanted;
      const bool BIsWrong = E[B] != G.Wanted;
      return {AIsWrong && (!BIsWrong || pick(2) == 0) ? A : B, G.Wanted};
    }
    case Op::Choice: {
      Term Taken = E[A] != 0 ? B : C;
      Term Other = E[A] != 0 ? C : B;
      const bool Switches =
          Taken->isConstant() || pick(E[Other] == G.Wanted ? 2 : 6) == 0;
      return Switches ? Goal{A, E[A] == 0} : Goal{Taken, G.Wanted};
    }
    default:
      return invert(G, choosesLeft(G));
    }
  }

  bool choosesLeft(Goal G) {
    const auto [A, B, C] = G.Of->Operands;
    if (A->isFixed() || B->isFixed())
      return B->isFixed();
    if (G.Of->is(Op::Mul) && (E[A] == 0) != (E[B] == 0))
      return E[A] == 0;
    return pick(2) == 0;
  }

  /// The value that one operand needs while the other keeps its own.
  Goal invert(Goal G, bool IsLeft) {
    Term Operand = (*G.Of)[IsLeft ? 0 : 1];
    const int64_t Own = E[Operand];
    const int64_t Other = E[(*G.Of)[IsLeft ? 1 : 0]];
    const int64_t Wanted = G.Wanted;
    const int64_t Small = pick(4);
    switch (G.Of->Kind) {
    case Op::Equal:
    case Op::Identical:
      return {Operand,
              Wanted != 0 ? Other : fold(Op::Add, Other, 1 + (Small / 3))};
    case Op::SLess:
    case Op::ULess:
      if (const bool MustBeLower = IsLeft == (Wanted != 0);
          MustBeLower && Other > Small && pick(4) != 0)
        return {Operand, Small};
      return {Operand, fold(Op::Add, Other, (IsLeft ? -1 : 1) * Wanted)};
    case Op::Add:
      return {Operand, fold(Op::Sub, Wanted, Other)};
    case Op::Sub:
      return {Operand, IsLeft ? fold(Op::Add, Wanted, Other)
                              : fold(Op::Sub, Other, Wanted)};
    case Op::Mul: {
      const int64_t Quotient = fold(Op::SDiv, Wanted, Other);
      return {Operand, Quotient != 0 || Wanted == 0 ? Quotient : 1};
    }
    case Op::SDiv:
    case Op::UDiv: {
      const int64_t Last = pick(2) * fold(Op::Sub, Other, 1);
      return {Operand, IsLeft
                           ? fold(Op::Add, fold(Op::Mul, Wanted, Other), Last)
                           : 1 + Small};
    }
    case Op::SRem:
    case Op::URem:
      return {Operand,
              IsLeft ? fold(Op::Add, Wanted, pick(2) * Other) : 1 + Small};
    case Op::Shl:
      return {Operand, IsLeft ? fold(Op::AShr, Wanted, Other) : Small};
    case Op::AShr:
    case Op::LShr:
      return {Operand, IsLeft ? fold(Op::Shl, Wanted, Other) : Small};
    case Op::BitAnd:
      return {Operand, Wanted | (Own & ~Other)};
    case Op::BitXor:
      return {Operand, Wanted ^ Other};
    default:
      return {Operand, Wanted};
    }
  }

  const Evaluation &E;
  std::minstd_rand Random;
};

} // namespace

static bool repair(Evaluation &E) {
  Propagation Down(E);
  for (size_t Moves = budget::MovesPerTerm * E.size(); !E.falseRoots().empty();
       --Moves) {
    if (Moves == 0 ||
        E.work() > std::min(budget::MaxWork, budget::WorkPerTerm * E.size()))
      return false;
    const size_t Before = E.falseRoots().size();
    const std::optional<Goal> Move =
        Down.toVariable({E.falseRoots()[Down.pick(Before)], 1});
    if (!Move)
      continue;
    const int64_t Old = E[Move->Of];
    E.set(Move->Of, Move->Wanted);
    // Now and then a move for the worse is kept, to get out of a dead end.
    if (const size_t After = E.falseRoots().size();
        After > Before && Down.pick(8 * (After - Before)) != 0)
      E.set(Move->Of, Old);
  }
  return true;
}

static void simplify(Evaluation &E, Term Variable) {
  const int64_t Found = E[Variable];
  for (const int64_t Plain : {1, 0, 2, 3, 4}) {
    E.set(Variable, Plain);
    if (E.falseRoots().empty())
      return;
  }
  E.set(Variable, Found);
}

std::optional<Assignment> guessSolution(ArrayRef<Term> Conditions,
                                        const Assignment &Hints,
                                        uint64_t &Steps) {
  Evaluation E(Conditions, Hints);
  std::optional<Assignment> Solution;
  if (repair(E)) {
    Solution.emplace();
    for (Term Variable : E.variables()) {
      if (E.work() <= 2 * budget::MaxWork)
        simplify(E, Variable);
      (*Solution)[Variable] = E[Variable];
    }
  }
  Steps += E.work() / budget::WorkPerStep;
  return Solution;
}

} // namespace backend_tidy::flow
