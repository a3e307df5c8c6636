#include "checks/engine/ZeroFinder.h"

#include "checks/engine/Assumptions.h"
#include "checks/engine/Fields.h"
#include "checks/engine/OpaqueGuards.h"
#include "checks/engine/ZeroCondition.h"
#include "checks/support/Budget.h"
#include "checks/symbolic/Provenance.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace backend_tidy::flow {

bool ZeroFinder::counts(Term Variable, bool IsMarked) const {
  return IsSource(Variable) ||
         (IsMarked && isInput(Variable) && !keptField(Ctx, Variable));
}

/// Sorts the variables that \p Value is computed from, leaving out those that
/// only choose between its arms. With \p Taken, only the arms that it takes.
ZeroFinder::Operands ZeroFinder::classify(Term Value,
                                          const Assignment *Taken) const {
  MapVector<Term, bool> Marked;
  DenseSet<std::pair<Term, int>> Seen;
  SmallVector<std::pair<Term, int>> Work{{Value, false}};
  while (!Work.empty()) {
    const auto [Part, IsMarked] = Work.pop_back_val();
    if (!Part || Part->isFixed() || !Seen.insert({Part, IsMarked}).second)
      continue;
    const auto [A, B, C] = Part->Operands;
    if (Part->isVariable())
      Marked[Part] |= IsMarked != 0;
    else if (Part->is(Op::Choice) && Taken)
      Work.emplace_back(evaluate(A, *Taken) != 0 ? B : C, IsMarked);
    else if (Part->is(Op::Choice))
      Work.append({{C, IsMarked}, {B, IsMarked}});
    else if (Part->Fits != BoolType) // That is a choice of 1 or 0.
      Work.append({{B, false}, {A, Part->is(Op::Source)}});
  }
  Operands Sorted;
  for (const auto &[Variable, IsMarked] : Marked)
    (counts(Variable, IsMarked) ? Sorted.Sources : Sorted.Unknowns)
        .push_back(Variable);
  return Sorted;
}

/// Bounds sizes so that their product stays far from overflowing 32 bits.
Term ZeroFinder::areSmall(ArrayRef<Term> Sources) {
  Term Small = T.True;
  Term Magnitudes = T.False;
  for (Term Source : Sources) {
    Small = T.both(Small, Solve.within(Source, 0, budget::MaxExtent));
    for (const int64_t Step : {7, 31})
      Magnitudes =
          T.binary(Op::Add, Magnitudes, T.less(T.constant(Step), Source));
  }
  if (Sources.size() < 2)
    return Small;
  return T.both(Small,
                T.less(Magnitudes, T.constant(budget::MaxMagnitudes + 1)));
}

/// Rules out the zero that `1 << n` gives for a large enough `n`.
static Term areShiftsShort(Terms &T, Term Value) {
  Term Short = T.True;
  forEachPart(Value, [&](Term Part) {
    if (Part->is(Op::Shl) && !(*Part)[1]->isConstant())
      Short = T.both(
          Short, T.negate(T.less(T.constant(budget::MaxShift), (*Part)[1])));
  });
  return Short;
}

static Term arePositive(Terms &T, ArrayRef<Term> Unknowns) {
  Term All = T.True;
  for (Term Unknown : Unknowns)
    All = T.both(All, T.less(T.False, Unknown));
  return All;
}

bool ZeroFinder::mayBeEvidence(Term Variable, bool IsMarked,
                               const Function *In) const {
  if (counts(Variable, IsMarked) ||
      (In && !keptFieldsIn(Ctx, Variable).empty()))
    return true;
  if (isFar(Ctx, Variable))
    return false;
  if (In && isOpenToCallers(Variable, In))
    return true;
  return rootOf(Variable)->Why > UnknownKind::Widened;
}

bool ZeroFinder::isOpen(const SinkPath &Path, Term Value) const {
  return dependsOnCallers(Value, Path.In) || !keptFieldsIn(Ctx, Value).empty();
}

bool ZeroFinder::hingesOnUnread(Term Condition, Term Value,
                                const Function *In) {
  if (unreadIn(Value).empty())
    return false;
  Operands Sorted = classify(Value);
  Term IsZero = T.False;
  erase_if(Sorted.Unknowns, [&](Term Variable) {
    const bool Hides = isUnread(rootOf(Variable)->Why) &&
                       mayBeEvidence(Variable, /*IsMarked=*/false, In);
    if (Hides)
      IsZero = T.either(IsZero, T.equal(Variable, T.False));
    return Hides;
  });
  if (IsZero->isFalse())
    return false;
  Term Zero = ZeroCondition(T, Sorted.Unknowns, {}).of(Value);
  return Solve.isPlausible(T.both(Zero, IsZero),
                           conditionsOn(T, Condition, Value));
}

bool ZeroFinder::isPossible(const SinkPath &Path, Term Value) {
  if (Value->isTrue())
    return false;
  if (hingesOnUnread(Path.Condition, Value, Path.In))
    return true;
  if (!Path.Settled && !isOpen(Path, Value))
    return findKnown(Path, Value, conditionsOn(T, Path.Condition, Value))
               .Holds != Truth::No;
  Operands Sorted = classify(Value);
  Term Bounds = T.True;
  SmallVector<Term> Unknowns;
  for (Term Variable : concat<Term>(Sorted.Sources, Sorted.Unknowns)) {
    if (!mayBeEvidence(Variable, is_contained(Sorted.Sources, Variable),
                       Path.In))
      Unknowns.push_back(Variable);
    else // A caller may pass a size that has wrapped around.
      Bounds = T.both(Bounds, Solve.within(Variable, -budget::MaxExtent,
                                           budget::MaxExtent));
  }
  Term Zero = ZeroCondition(T, Unknowns, {}).of(Value);
  return !Zero->isFalse() &&
         Solve.isPlausible(
             T.both(T.both(Zero, Bounds), arePositive(T, Unknowns)),
             conditionsOn(T, Path.Condition, Value));
}

ZeroAnswer ZeroFinder::find(Term Condition, Term Value, Term Assumed) {
  const Operands Sorted = classify(Value);
  Term Fault = ZeroCondition(T, Sorted.Unknowns, Sorted.Sources).of(Value);
  if (Fault->isFalse())
    return {};
  Term Given =
      T.both(arePositive(T, Sorted.Unknowns), areSmall(Sorted.Sources));
  Given = T.both(T.both(Given, areShiftsShort(T, Value)), Assumed);
  if (!Solve.isPlausible(T.both(Fault, Given)))
    return {};

  SmallVector<Term> Subjects = Sorted.Sources;
  forEachPart(Value, [&](Term Part) {
    if (Term Size = (*Part)[0]; Part->is(Op::Source) && Size->isVariable()) {
      // A size may also decide between arms, as a loop's bound does.
      if (counts(Size, /*IsMarked=*/true))
        Subjects.push_back(Size);
      else
        Given = T.both(Given, T.less(T.False, Size));
    }
  });
  ZeroAnswer Found{
      solveDespiteUnseenGuards(T, Solve, {Condition, Fault, Given}, Subjects)};
  if (Found.Holds == Truth::Yes) {
    const Operands Taken = classify(Value, &Found.Values);
    for (const bool IsZero : {true, false})
      copy_if(Taken.Sources, std::back_inserter(Found.Causes),
              [&](Term Source) {
                return (Found.Values.valueOr(Source, 1) == 0) == IsZero;
              });
  }
  return Found;
}

ZeroAnswer ZeroFinder::find(const SinkPath &Path, Term Value, Term Given) {
  Term Condition = T.both(Path.Condition, Given);
  ZeroAnswer Found = findKnown(Path, Value, Condition);
  if (Found.Holds == Truth::No && hingesOnUnread(Condition, Value, nullptr))
    Found.Holds = Truth::Undecided;
  return Found;
}

ZeroAnswer ZeroFinder::findKnown(const SinkPath &Path, Term Value,
                                 Term Condition) {
  ZeroAnswer Found = find(Condition, Value, T.True);
  // No path keeps the tests of a source whose arguments are so large.
  if (any_of(Found.Causes, [](Term Size) {
        return Size->is(Op::Unknown) && !isSmall(Size, budget::MaxPlaceTerms);
      }))
    return {{Truth::Undecided}};
  if (Found.Holds != Truth::Yes || !Found.Causes.empty())
    return Found;
  if (Path.DoubtsLiterals)
    return {};
  // A literal that is chosen by a guess is no better than the guess.
  const Assumptions Guessed(Ctx, IsSource, Path);
  const auto IsOpen = [](Term /*Variable*/) { return false; };
  if (any_of(Path.LaterRounds,
             [&](Term Test) { return Guessed.isRound(Test, IsOpen); }))
    return {};
  Term Certain = whateverIsWidened(
      T, ZeroCondition(T, classify(Value).Unknowns, {}).of(Value));
  Found = find(Condition, Value,
               T.both(Certain, Guessed.arePositive(Solve, Value, IsOpen)));
  if (Found.Holds == Truth::Yes && Found.Causes.empty() &&
      Guessed.orderDecides(Value, Found.Values))
    return {};
  return Found;
}

ZeroAnswer ZeroFinder::findChosenByEmptiness(Term Condition, Term Value) {
  constexpr int64_t SomeSize = 256;
  SmallSetVector<Term, 4> Sizes;
  forEachPart(Value, [&](Term Part) {
    Term Size = Part->is(Op::Source) ? (*Part)[0] : Part;
    if (Size->isVariable() && counts(Size, /*IsMarked=*/Size != Part))
      Sizes.insert(Size);
  });
  const Operands Arms = classify(Value);
  Sizes.set_subtract(Arms.Sources);
  const auto Handles =
      to_vector(concat<const Term>(Arms.Sources, Arms.Unknowns));
  if (Sizes.empty() || ZeroCondition(T, Handles, {}).of(Value)->isFalse())
    return {};

  Term Given = areSmall(Sizes.getArrayRef());
  for (Term Arm : Handles)
    Given = T.both(Given, T.truth(Arm));
  Given = T.both(Given, whateverIsWidened(T, T.equal(Value, T.False)));
  DenseMap<Term, Term> Filled;
  for (Term Size : Sizes)
    Filled[Size] = T.choice(T.truth(Size), Size, T.constant(SomeSize));
  Given = T.both(Given, T.truth(T.replace(Value, std::move(Filled))));
  ZeroAnswer Found{solveDespiteUnseenGuards(
      T, Solve, {Condition, T.equal(Value, T.False), Given},
      Sizes.getArrayRef())};
  copy_if(Sizes, std::back_inserter(Found.Causes),
          [&](Term Size) { return Found.Values.valueOr(Size, 1) == 0; });
  return Found;
}

} // namespace backend_tidy::flow
