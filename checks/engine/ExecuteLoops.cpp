// Loops: a few exact rounds, then one that stands for all the rest.
#include "checks/engine/SymbolicExecutor.h"
#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace backend_tidy::flow {

/// A bound that only a library knows, such as a texture's number of levels, is
/// as little known to be zero as any other unknown.
bool SymbolicExecutor::isBelowUnknownBound(Frame &In, Value Test) {
  const Instruction &I = In.F.Code[Test];
  if (I.Code == Opcode::Convert)
    return isBelowUnknownBound(In, I.A);
  if (I.Code != Opcode::Binary ||
      !is_contained({Op::SLess, Op::ULess}, I.Operator) ||
      !operand(In, I.A)->isFalse())
    return false;
  Term Bound = operand(In, I.B);
  while (Bound->is(Op::Convert))
    Bound = (*Bound)[0];
  return Bound->isPlace() && rootOf(Bound)->is(Op::Unknown);
}

void SymbolicExecutor::testLoop(Frame &In, const Instruction &I) {
  Term Test = isBelowUnknownBound(In, I.A) ? T.True : T.truth(operand(In, I.A));
  wait(In, In.F.Code[I.B].B, split(Test));
  const auto Found = In.Loops.find(I.B);
  if (!isAlive() || Found == In.Loops.end())
    return;
  Loop &L = Found->second;
  const bool IsForced = Test->isTrue() && !L.HasOtherExit;
  L.IsLastRound =
      L.Rounds >= (IsForced ? budget::MaxForcedRounds : budget::ExactRounds) ||
      (L.Rounds > 0 &&
       (isLong() || Out.Steps - L.FirstStep > budget::LoopSteps));
  L.IsEndless = In.F.Code[I.A].Code == Opcode::Constant;
  L.RoundStart = Now.Taken;
  L.Test = Test;
  if (L.IsLastRound)
    widen(L.OnEntry);
}

Value SymbolicExecutor::repeatLoop(Frame &In, Value At) {
  const Value Start = In.F.Code[At].B;
  const auto Found = In.Loops.find(Start);
  if (Found == In.Loops.end()) { // A jump led into the loop.
    Now.Taken = nullptr;
    return At + 1;
  }
  Loop &L = Found->second;
  L.HasOtherExit |= Now.Taken != L.RoundStart;
  ++L.Rounds;
  if (!L.IsLastRound)
    return Start + 1;
  widen(L.OnEntry);
  if (L.IsEndless)
    Now.Taken = nullptr;
  else if (L.HasOtherExit) // The rounds left out may hold a guard.
    assume(T.truth(T.unknown(UnknownKind::Unseen, L.Test)));
  return At + 1;
}

void SymbolicExecutor::widen(const Memory &OnEntry) {
  for (Term Object : Now.Objects.changedSince(OnEntry)) {
    size_t Allowance = budget::MaxComparedParts;
    Now.Objects.store(Object, widen(OnEntry.load(Object),
                                    Now.Objects.load(Object), Allowance));
    Out.Steps += (budget::MaxComparedParts - Allowance) / 4;
  }
}

/// Forgets the parts of a value that differ, and no others.
Term SymbolicExecutor::widen(Term Before, Term After, size_t &Allowance) {
  if (Before == After)
    return After;
  const auto TakeApart = [&](Term Value) {
    Layers Found = layersOf(Value, Allowance);
    Allowance -= Found.Parts;
    return Found;
  };
  Layers Old = TakeApart(Before);
  const Layers New = TakeApart(After);
  SetVector<Term> &Keys = Old.Keys;
  Keys.set_union(New.Keys);
  if (Allowance == 0)
    return T.unknown(UnknownKind::Unseen, After);
  const bool OnlyFieldsDiffer =
      !Keys.empty() &&
      all_of(New.Bases, [&](Term Base) { return Old.Bases.contains(Base); }) &&
      all_of(Keys, [&](Term Key) {
        return Key->is(Op::Name) ||
               T.select(Before, Key) == T.select(After, Key);
      });
  if (!OnlyFieldsDiffer) {
    Term Lost = T.unknown(UnknownKind::Unseen, After);
    Term Length = T.select(After, T.Length);
    if (!Keys.empty() && Length == T.select(Before, T.Length))
      return T.update(Lost, T.Length, Length);
    return Lost;
  }
  Term Result = Before;
  for (Term Key : Keys) {
    Term First = T.select(Before, Key);
    if (Term Last = T.select(After, Key); Last != First)
      Result = T.update(Result, Key, widen(First, Last, Allowance));
  }
  return Result;
}

} // namespace backend_tidy::flow
