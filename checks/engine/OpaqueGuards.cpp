#include "checks/engine/OpaqueGuards.h"

#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {
namespace {

/// Three-valued logic, in which the answers of possible guards are neither true
/// nor false.
class Certainty {
public:
  /// \p Guards are variables that are known to be possible guards.
  Certainty(Terms &T, ArrayRef<Term> Subjects, ArrayRef<Term> Guards,
            bool DoubtsUnread)
      : T(T), Subjects(Subjects), DoubtsUnread(DoubtsUnread) {
    for (Term Guard : Guards)
      Doubtful[Guard] = DoubtsUnread || !isUnread(rootOf(Guard)->Why);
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
    // One side may settle these.
    if (Value->is(Op::Not) || Value->is(Op::And) || Value->is(Op::Or))
      return T.either(has(Value, true), has(Value, false));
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
        Root->Why == UnknownKind::Foreign ||
        (isUnread(Root->Why) && !DoubtsUnread))
      return false;
    if (Root->Why == UnknownKind::Widened)
      return isTested((*Root)[0]);
    return Root->Why == UnknownKind::Derived ? holdsVerdict((*Root)[0])
                                             : isHanded((*Root)[0]);
  }

  /// Whether a subject is among the \p Numbers whose tests widening has lost.
  [[nodiscard]] bool isTested(Term Numbers) const {
    bool Is = false;
    walk(Numbers, [&](Term Part) {
      Is |= is_contained(Subjects, Part);
      return !Is && (Part->is(Op::Pair) || Part->isComputed());
    });
    return Is;
  }

  /// Whether a library is asked about what a test of a subject has chosen, or a
  /// possible guard has made, as when it reads an error code.
  bool holdsVerdict(Term Arguments) {
    bool Holds = false;
    walk(Arguments, [&](Term Part) {
      if (Part->is(Op::Choice))
        Holds |= isHanded((*Part)[0]);
      else if (Part->is(Op::Unknown))
        Holds |= isDoubtful(Part);
      return !Holds && Part->is(Op::Pair);
    });
    return Holds;
  }

  /// Whether something watched is among the \p Arguments of unseen code.
  bool isHanded(Term Arguments) {
    if (!Arguments || Watched.contains(Arguments))
      return Arguments != nullptr;
    // What tells nothing by itself, as a tensor's type, tells such code
    // nothing.
    if (Arguments->isPlace() &&
        (!Arguments->is(Op::Unknown) || Arguments->Why == UnknownKind::Derived))
      return isDoubtful(Arguments);
    if (const auto Known = Handed.find(Arguments); Known != Handed.end())
      return Known->second;
    const bool Result =
        any_of(Arguments->Operands, [&](Term O) { return isHanded(O); });
    return Handed[Arguments] = Result;
  }

  Terms &T;
  ArrayRef<Term> Subjects;
  bool DoubtsUnread;
  DenseSet<Term> Watched;
  DenseMap<Term, bool> Doubtful, Handed;
  DenseMap<Term, Term> Computable;
  std::array<DenseMap<Term, Term>, 2> Decided;
};

} // namespace

/// The results of unseen code that open \p Path for subjects of 0, as in \p
/// Found, and play no part for others.
static SmallVector<Term> errorsIn(Terms &T, Term Path, ArrayRef<Term> Subjects,
                                  const Assignment &Found) {
  constexpr int64_t SomeSize = 256;
  Evaluation Values(Path, Found);
  const auto IsNeeded = [&](Term Result) {
    const int64_t Old = Values[Result];
    Values.set(Result, Old == 0);
    const bool Closes = Values[Path] == 0;
    Values.set(Result, Old);
    return Closes;
  };
  // An error is a number or a chosen value. A flag is only a second test.
  SmallVector<Term> Arms;
  forEachPart(Path, [&](Term Part) {
    if (Part->is(Op::Choice))
      Arms.append({(*Part)[1], (*Part)[2]});
    else if (Part->is(Op::Convert) && Part->Fits != BoolType)
      Arms.push_back((*Part)[0]);
  });
  const SmallVector<Term> Chosen = variablesIn(Arms);
  SmallVector<Term> Empty;
  SmallVector<Term> Needed;
  for (Term Variable : to_vector(Values.variables())) {
    if (!is_contained(Subjects, Variable)) {
      if (rootOf(Variable)->is(Op::Unknown) && is_contained(Chosen, Variable) &&
          IsNeeded(Variable))
        Needed.push_back(Variable);
    } else if (Values[Variable] == 0) {
      Empty.push_back(Variable);
    }
  }
  if (Needed.empty())
    return {};

  SmallVector<Term> Errors;
  for (const int64_t Size : {int64_t{1}, SomeSize}) {
    DenseMap<Term, Term> Filled;
    for (Term Subject : Empty)
      Filled[Subject] = T.constant(Size);
    Term Other = T.replace(Path, std::move(Filled));
    if (Other == T.False)
      continue;
    const SmallVector<Term> Used = variablesIn(Other);
    copy_if(Needed, std::back_inserter(Errors),
            [&](Term Result) { return !is_contained(Used, Result); });
  }
  return Errors;
}

Answer solveDespiteUnseenGuards(Terms &T, Solver &Solve, const Question &Asked,
                                ArrayRef<Term> Subjects) {
  Term Condition = T.both(Asked.Fault, Asked.Path);
  SmallVector<Term> Guards;
  const auto Certain = [&](bool DoubtsUnread) {
    return T.both(
        Certainty(T, Subjects, Guards, DoubtsUnread).has(Condition, true),
        Asked.Given);
  };
  for (unsigned Attempt = 0; Attempt < budget::MaxGuardAttempts; ++Attempt) {
    Term Strict = Certain(/*DoubtsUnread=*/true);
    Answer Found = Solve.solve(Strict);
    if (Found.Holds == Truth::No) {
      Term IfAllWereRead = Certain(/*DoubtsUnread=*/false);
      return {IfAllWereRead != Strict && Solve.mayHold(IfAllWereRead)
                  ? Truth::Undecided
                  : Truth::No};
    }
    const size_t Known = Guards.size();
    if (Found.Holds == Truth::Yes)
      append_range(Guards, errorsIn(T, Asked.Path, Subjects, Found.Values));
    if (Guards.size() == Known)
      return Found;
  }
  return {Truth::Undecided};
}

} // namespace backend_tidy::flow
