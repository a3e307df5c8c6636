#include "checks/flow/Trust.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {
namespace {

/// Three-valued logic, in which the answers of possible guards are neither true
/// nor false.
class Certainty {
public:
  Certainty(Terms &T, ArrayRef<Term> Subjects, bool DoubtsSkipped)
      : T(T), DoubtsSkipped(DoubtsSkipped) {
    // To be handed an object is to be handed its parts, and a size stands for
    // the elements that it indexes.
    for (Term Subject : Subjects)
      for (Term Part = Subject; Part; Part = parentOf(Part)) {
        Watched.insert(Part);
        if (Part->is(Op::Select) && !(*Part)[1]->is(Op::Name))
          Watched.insert(T.select((*Part)[0], T.Length));
      }
  }

  /// When \p Condition certainly has the truth value \p Wanted.
  Term has(Term Condition, bool Wanted) {
    if (!isDoubtful(Condition))
      return Wanted ? Condition : T.negate(Condition);
    if (Term Known = Decided[Wanted].lookup(Condition))
      return Known;
    const auto [A, B, C] = Condition->Operands;
    Term Result = nullptr;
    if (Condition->is(Op::Not)) {
      Result = has(A, !Wanted);
    } else if (Condition->is(Op::And) || Condition->is(Op::Or)) {
      Term Left = has(A, Wanted);
      const bool NeedsBoth = Condition->is(Op::And) == Wanted;
      Result = T.binary(NeedsBoth ? Op::And : Op::Or, Left, has(B, Wanted));
    } else {
      Term Computed = isComputed(Condition);
      Result = T.both(Computed, Wanted ? Condition : T.negate(Condition));
    }
    return Decided[Wanted][Condition] = Result;
  }

private:
  /// When computing \p Value meets no possible guard.
  Term isComputed(Term Value) {
    if (!Value || !isDoubtful(Value))
      return T.True;
    if (Value->isVariable())
      return T.False;
    if (Term Known = Computable.lookup(Value))
      return Known;
    const auto [A, B, C] = Value->Operands;
    Term First = isComputed(A);
    Term Second = isComputed(B);
    Term Rest =
        Value->is(Op::Choice) ? T.choice(A, Second, isComputed(C)) : Second;
    Term Result = T.both(First, Rest);
    return Computable[Value] = Result;
  }

  bool isDoubtful(Term Value) {
    if (!Value || Value->isFixed())
      return false;
    if (const auto Known = Doubtful.find(Value); Known != Doubtful.end())
      return Known->second;
    const bool Result =
        Value->isVariable()
            ? mayGuard(Value)
            : any_of(Value->Operands, [&](Term O) { return isDoubtful(O); });
    return Doubtful[Value] = Result;
  }

  bool mayGuard(Term Variable) {
    Term Root = rootOf(Variable);
    if (!Root->is(Op::Unknown) || Watched.contains(Root) ||
        Root->Why < Ignorance::Unseen ||
        (Root->Why == Ignorance::Skipped && !DoubtsSkipped))
      return false;
    return isHanded((*Root)[0]);
  }

  /// Whether something watched is among the \p Arguments of unseen code.
  bool isHanded(Term Arguments) {
    if (!Arguments || Watched.contains(Arguments))
      return Arguments != nullptr;
    if (Arguments->isPlace() && !Arguments->is(Op::Unknown))
      return false;
    if (const auto Known = Handed.find(Arguments); Known != Handed.end())
      return Known->second;
    const bool Result =
        any_of(Arguments->Operands, [&](Term O) { return isHanded(O); });
    return Handed[Arguments] = Result;
  }

  Terms &T;
  bool DoubtsSkipped;
  DenseSet<Term> Watched;
  DenseMap<Term, bool> Doubtful, Handed;
  DenseMap<Term, Term> Computable;
  std::array<DenseMap<Term, Term>, 2> Decided;
};

} // namespace

Answer solveDespiteUnseenGuards(Terms &T, Solver &Solve, Term Condition,
                                ArrayRef<Term> Subjects, Term Given) {
  Term Certain = Certainty(T, Subjects, true).has(Condition, true);
  Answer Found = Solve.solve(T.both(Certain, Given));
  if (Found.Holds != Truth::No || Certain == Condition)
    return Found;
  Term WithMoreBudget = Certainty(T, Subjects, false).has(Condition, true);
  if (Solve.mayHold(T.both(WithMoreBudget, Given)))
    return {Truth::Undecided};
  return Found;
}

} // namespace backend_tidy::flow
