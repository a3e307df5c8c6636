#include "checks/engine/ZeroFinder.h"

#include "checks/engine/Assumptions.h"
#include "checks/engine/Fields.h"
#include "checks/engine/OpaqueGuards.h"
#include "checks/support/Budget.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace backend_tidy::flow {

/// Whether a place holds what came from outside, and nothing has computed.
static bool isInput(Term Place) {
  Term Root = rootOf(Place);
  return Root->is(Op::Parameter) ||
         (Root->is(Op::Unknown) && Root->Why == UnknownKind::Foreign);
}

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

/// Stands in for "for all positive values of the unknowns" with three samples:
/// all ones, and large odd numbers in rising and in falling order. A divisor is
/// most often an alignment, and gets a power of two. A shift to the left
/// stays 1, or it would clear every bit.
Term ZeroFinder::isZeroRegardless(Term Value, ArrayRef<Term> Unknowns) {
  constexpr std::array<int64_t, 4> Large{0x3FFF'FFFB, 0x00FF'FFFD, 0x0003'FFFB,
                                         0x0000'1FFF};
  DenseSet<Term> Divisors;
  DenseSet<Term> Shifts;
  forEachPart(Value, [&](Term Part) {
    if (Part->isDivision() || Part->is(Op::Shl)) {
      const Operands In = classify((*Part)[1]);
      set_union(Part->is(Op::Shl) ? Shifts : Divisors, In.Unknowns);
    }
  });
  std::array<DenseMap<Term, Term>, 3> Samples;
  Term Regardless = T.True;
  for (const auto [Index, Unknown] : enumerate(Unknowns)) {
    const size_t Opposite = Unknowns.size() - 1 - Index;
    Samples[0][Unknown] = T.True;
    const auto Sample = [&, IsDivisor = Divisors.contains(Unknown)](size_t At) {
      const uint64_t Odd = Large[At % Large.size()];
      return T.constant(static_cast<int64_t>(IsDivisor ? bit_floor(Odd) : Odd));
    };
    const bool IsShift = Shifts.contains(Unknown);
    Samples[1][Unknown] = IsShift ? T.True : Sample(Index);
    Samples[2][Unknown] = IsShift ? T.True : Sample(Opposite);
  }
  for (DenseMap<Term, Term> &Sample : Samples)
    Regardless = T.both(Regardless,
                        T.equal(T.replace(Value, std::move(Sample)), T.False));
  return Regardless;
}

/// When an operand that \p Accept takes is among those of the arms \p Value
/// takes.
static Term usesOperand(Terms &T, Term Value, function_ref<bool(Term)> Accept,
                        DenseMap<Term, Term> &Done) {
  if (!Value || !Value->isComputed() || Value->Fits == BoolType)
    return T.constant(Value && Accept(Value));
  if (Term Known = Done.lookup(Value))
    return Known;
  const auto [A, B, C] = Value->Operands;
  Term Second = usesOperand(T, B, Accept, Done);
  Term Result = Value->is(Op::Choice)
                    ? T.choice(A, Second, usesOperand(T, C, Accept, Done))
                    : T.either(usesOperand(T, A, Accept, Done), Second);
  return Done[Value] = Result;
}

/// When \p Value is zero with positive unknowns, and either they have no part
/// in it, or a source or a literal zero has.
Term ZeroFinder::isZeroByKnownCause(Term Value, ArrayRef<Term> Unknowns) {
  Term Zero = T.equal(Value, T.False);
  if (Unknowns.empty())
    return Zero;
  for (Term Unknown : Unknowns)
    Zero = T.both(Zero, T.less(T.False, Unknown));
  const auto Uses = [&](function_ref<bool(Term)> Accept) {
    DenseMap<Term, Term> Done;
    return usesOperand(T, Value, Accept, Done);
  };
  Term HasUnknown =
      Uses([&](Term Operand) { return is_contained(Unknowns, Operand); });
  Term HasCause = Uses([&](Term Operand) {
    return !Operand->isTrue() && !is_contained(Unknowns, Operand);
  });
  return T.both(Zero, T.implies(HasUnknown, HasCause));
}

/// Whether each arm of \p Value is a literal other than zero, or one of \p
/// Unknowns. Most values are so, and need no solver.
static bool isPlainlyPositive(Term Value, ArrayRef<Term> Unknowns) {
  SmallSetVector<Term, 8> Arms;
  Arms.insert(Value);
  for (size_t Next = 0; Next < Arms.size(); ++Next) {
    Term Arm = Arms[Next];
    if (Arm->is(Op::Choice))
      Arms.insert(std::next(Arm->Operands.begin()), Arm->Operands.end());
    else if (Arm->is(Op::Convert) &&
             ((*Arm)[0]->isVariable() || Arm->Fits.Bits == 64))
      Arms.insert((*Arm)[0]);
    else if (!Arm->isTrue() && !is_contained(Unknowns, Arm))
      return false;
  }
  return true;
}

bool ZeroFinder::isOpen(const SinkPath &Path, Term Value) const {
  return dependsOnCallers(Value, Path.In) || !keptFieldsIn(Ctx, Value).empty();
}

bool ZeroFinder::hingesOnUnread(Term Condition, Term Value) {
  if (unreadIn(Value).empty())
    return false;
  const SmallVector<Term> Unread = unreadIn(classify(Value).Unknowns);
  Term Zero = T.equal(Value, T.False);
  for (Term Variable : Unread)
    Zero = T.both(Zero, T.equal(Variable, T.False));
  return !Unread.empty() &&
         Solve.mayHold(Zero, conditionsOn(T, Condition, Value));
}

bool ZeroFinder::isPossible(const SinkPath &Path, Term Value) {
  if (Value->isTrue())
    return false;
  if (hingesOnUnread(Path.Condition, Value))
    return true;
  if (!isOpen(Path, Value))
    return find(conditionsOn(T, Path.Condition, Value), Value, T.True).Holds !=
           Truth::No;
  const SmallVector<Term> Kept = keptFieldsIn(Ctx, Value);
  Operands Sorted = classify(Value);
  Term Bounds = T.True;
  SmallVector<Term> Unknowns;
  for (Term Variable : concat<Term>(Sorted.Sources, Sorted.Unknowns)) {
    if (!isOpenToCallers(Variable, Path.In) &&
        !is_contained(Sorted.Sources, Variable) &&
        !is_contained(Kept, keptField(Ctx, Variable)))
      Unknowns.push_back(Variable);
    else // A caller may pass a size that has wrapped around.
      Bounds = T.both(Bounds, Solve.within(Variable, -budget::MaxExtent,
                                           budget::MaxExtent));
  }
  if (isPlainlyPositive(Value, Unknowns))
    return false;
  Term Zero = T.both(isZeroRegardless(Value, Unknowns),
                     isZeroByKnownCause(Value, Unknowns));
  return Solve.mayHold(T.both(Zero, Bounds),
                       conditionsOn(T, Path.Condition, Value));
}

ZeroAnswer ZeroFinder::find(Term Condition, Term Value, Term Assumed) {
  const Operands Sorted = classify(Value);
  if (isPlainlyPositive(Value, Sorted.Unknowns))
    return {};
  Term Fault = isZeroRegardless(Value, Sorted.Unknowns);
  Term Given = T.both(isZeroByKnownCause(Value, Sorted.Unknowns),
                      areSmall(Sorted.Sources));
  Given = T.both(T.both(Given, areShiftsShort(T, Value)), Assumed);
  if (!Solve.mayHold(T.both(Fault, Given)))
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
  if (Found.Holds == Truth::No && hingesOnUnread(Condition, Value))
    Found.Holds = Truth::Undecided;
  return Found;
}

ZeroAnswer ZeroFinder::findKnown(const SinkPath &Path, Term Value,
                                 Term Condition) {
  ZeroAnswer Found = find(Condition, Value, T.True);
  if (Found.Holds != Truth::Yes || !Found.Causes.empty())
    return Found;
  // A literal that is chosen by a guess is no better than the guess.
  const Assumptions Guessed(Ctx, IsSource);
  if (any_of(Path.LaterRounds,
             [&](Term Test) { return Guessed.isRound(Test); }))
    return {};
  Found = find(Condition, Value, Guessed.arePositive(Solve, Value));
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
  if (Sizes.empty() ||
      isPlainlyPositive(
          Value, to_vector(concat<const Term>(Arms.Sources, Arms.Unknowns))))
    return {};

  Term Given = areSmall(Sizes.getArrayRef());
  for (Term Arm : concat<const Term>(Arms.Sources, Arms.Unknowns))
    Given = T.both(Given, T.truth(Arm));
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
