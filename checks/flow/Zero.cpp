#include "checks/flow/Zero.h"

#include "checks/flow/Fields.h"
#include "checks/flow/Trust.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

/// Whether a place holds what came from outside, and nothing has computed.
static bool isInput(Term Place) {
  Term Root = rootOf(Place);
  return Root->is(Op::Parameter) ||
         (Root->is(Op::Unknown) && Root->Why == Ignorance::Foreign);
}

bool ZeroFinder::counts(Term Variable, bool IsMarked) const {
  return IsSource(Variable) ||
         (IsMarked && isInput(Variable) && !keptField(W, Variable));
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
    if (!Part || Part->Kind < Op::Offset ||
        !Seen.insert({Part, IsMarked}).second)
      continue;
    const auto [A, B, C] = Part->Operands;
    if (Part->isVariable())
      Marked[Part] |= IsMarked != 0;
    else if (Part->is(Op::Choice) && Taken)
      Work.emplace_back(evaluate(A, *Taken) != 0 ? B : C, IsMarked);
    else if (Part->is(Op::Choice))
      Work.append({{C, IsMarked}, {B, IsMarked}});
    else if (Part->Kind < Op::Equal)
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
  constexpr int64_t MaxMagnitudes = 3;
  Term Small = T.True;
  Term Magnitudes = T.False;
  for (Term Source : Sources) {
    Small = T.both(Small, Solve.within(Source, 0, MaxExtent));
    for (const int64_t Step : {7, 31})
      Magnitudes =
          T.binary(Op::Add, Magnitudes, T.less(T.constant(Step), Source));
  }
  if (Sources.size() < 2)
    return Small;
  return T.both(Small, T.less(Magnitudes, T.constant(MaxMagnitudes + 1)));
}

/// Rules out the zero that `1 << n` gives for a large enough `n`.
static Term areShiftsShort(Terms &T, Term Value) {
  constexpr int64_t MaxShift = 16;
  Term Short = T.True;
  walk(Value, [&](Term Part) {
    if (Part->is(Op::Shl) && !(*Part)[1]->isConstant())
      Short = T.both(Short, T.negate(T.less(T.constant(MaxShift), (*Part)[1])));
    return Part->Kind >= Op::Source;
  });
  return Short;
}

/// Stands in for "for all positive values of the unknowns" with three samples:
/// all ones, and large odd numbers in rising and in falling order.
Term ZeroFinder::isZeroRegardless(Term Value, ArrayRef<Term> Unknowns) {
  constexpr std::array<int64_t, 4> Large{0x3FFF'FFFB, 0x00FF'FFFD, 0x0003'FFFB,
                                         0x0000'1FFF};
  std::array<DenseMap<Term, Term>, 3> Samples;
  Term Regardless = T.True;
  for (const auto [Index, Unknown] : enumerate(Unknowns)) {
    const size_t Opposite = Unknowns.size() - 1 - Index;
    Samples[0][Unknown] = T.True;
    Samples[1][Unknown] = T.constant(Large[Index % Large.size()]);
    Samples[2][Unknown] = T.constant(Large[Opposite % Large.size()]);
  }
  for (DenseMap<Term, Term> &Sample : Samples)
    Regardless = T.both(Regardless,
                        T.equal(T.replace(Value, std::move(Sample)), T.False));
  return Regardless;
}

/// When a source or a literal zero takes part in \p Value.
Term ZeroFinder::hasKnownCause(Term Value, ArrayRef<Term> Unknowns,
                               DenseMap<Term, Term> &Done) {
  if (!Value || Value->Kind < Op::Offset)
    return T.constant(Value && Value->isFalse());
  if (Value->isVariable() || Value->Kind >= Op::Equal)
    return T.constant(!is_contained(Unknowns, Value));
  if (Term Known = Done.lookup(Value))
    return Known;
  const auto [A, B, C] = Value->Operands;
  Term Second = hasKnownCause(B, Unknowns, Done);
  Term Result = Value->is(Op::Choice)
                    ? T.choice(A, Second, hasKnownCause(C, Unknowns, Done))
                    : T.either(hasKnownCause(A, Unknowns, Done), Second);
  return Done[Value] = Result;
}

bool ZeroFinder::isPossible(Term Condition, Term Value) {
  if (Value->isTrue())
    return false;
  if (!Value->HasInput && keptFieldsIn(W, Value).empty())
    return find(Condition, Value).Holds != Truth::No;
  Term Question = T.both(conditionsOn(T, Condition, Value), T.equal(Value, T.False));
  const Operands Sorted = classify(Value);
  // A caller may pass a size that has wrapped around.
  for (Term Variable : concat<const Term>(Sorted.Sources, Sorted.Unknowns))
    Question = T.both(Question, Solve.within(Variable, -MaxExtent, MaxExtent));
  return Solve.solve(Question).Holds != Truth::No;
}

ZeroAnswer ZeroFinder::find(Term Condition, Term Value) {
  const Operands Sorted = classify(Value);
  Term Fault = isZeroRegardless(Value, Sorted.Unknowns);
  Term Given = T.both(T.equal(Value, T.False), areSmall(Sorted.Sources));
  Given = T.both(Given, areShiftsShort(T, Value));
  for (Term Unknown : Sorted.Unknowns)
    Given = T.both(Given, T.less(T.False, Unknown));
  if (DenseMap<Term, Term> Done; !Sorted.Unknowns.empty())
    Given = T.both(Given, hasKnownCause(Value, Sorted.Unknowns, Done));
  if (Fault->isFalse() || Given->isFalse())
    return {};

  SmallVector<Term> Subjects = Sorted.Sources;
  walk(Value, [&](Term Part) {
    if (Term Size = (*Part)[0]; Part->is(Op::Source) && Size->isVariable()) {
      // A size may also decide between arms, as a loop's bound does.
      if (counts(Size, /*IsMarked=*/true))
        Subjects.push_back(Size);
      else
        Given = T.both(Given, T.less(T.False, Size));
    }
    return Part->Kind >= Op::Source;
  });
  ZeroAnswer Found{solveDespiteUnseenGuards(T, Solve, T.both(Fault, Condition),
                                            Subjects, Given)};
  if (Found.Holds == Truth::Yes) {
    const Operands Taken = classify(Value, &Found.Values);
    for (const bool IsZero : {true, false})
      copy_if(Taken.Sources, std::back_inserter(Found.Causes),
              [&](Term Source) {
                return (Found.Values.lookup_or(Source, 1) == 0) == IsZero;
              });
  }
  return Found;
}

} // namespace backend_tidy::flow
