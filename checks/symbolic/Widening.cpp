#include "checks/symbolic/Widening.h"

#include "checks/support/Budget.h"
#include "checks/symbolic/Ranges.h"
#include "checks/symbolic/TruthTable.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace backend_tidy::flow {

/// A term that is made of widened ones may be this much larger than they.
constexpr size_t Slack = 4;

Widening::Widening(Terms &T, Provenance &From, size_t Limit)
    : T(T), From(From), Limit(Limit),
      Intervals(std::make_unique<Ranges>(ArrayRef<Term>())) {}
Widening::~Widening() = default;

void Widening::renew() { Start = T.spent(); }
bool Widening::isSpent() const {
  return T.spent() - Start > budget::WideningSteps;
}

Term Widening::value(Term Exact) {
  if (!Exact || Exact->Size <= Limit)
    return Exact;
  if (Term Known = Done.lookup(Exact))
    return Known;
  T.charge(Limit / 8);
  Term Wide = isSmall(Exact, Limit) ? Exact : widen(Exact);
  return Done[Exact] = Wide;
}

Term Widening::widen(Term Exact) {
  if (Exact->is(Op::Unknown)) {
    if (Exact->Why == UnknownKind::Widened)
      return T.widened(From.testedIn(Exact), From.operandsOf(Exact));
    // As a new input, it would be a source that no guard can test.
    if (Exact->Why == UnknownKind::Foreign)
      return T.unknown(UnknownKind::Skipped);
    return T.unknown(Exact->Why, From.inputsOf(Exact));
  }
  if (isSpent() && Exact->Fits == BoolType)
    return T.convert(T.widened(From.testedIn(Exact), {}), BoolType);
  if (Exact->is(Op::Update))
    return aggregate(Exact);
  if (Exact->is(Op::And) || Exact->is(Op::Or) ||
      (Exact->is(Op::Choice) && Exact->Fits == BoolType))
    return condition(Exact);
  if (Exact->is(Op::Choice)) {
    const SmallVector<Term> Parts = armsOf(Exact);
    return any_of(Parts, [](Term Arm) { return Arm->is(Op::Update); })
               ? aggregate(Exact)
           : isSpent() ? forget(Exact)
                       : choice(Exact, Parts);
  }
  const auto [A, B, C] = Exact->Operands;
  Term First = value(A);
  Term Rebuilt = T.rebuild(Exact, {First, value(B), nullptr});
  if (isSmall(Rebuilt, Slack * Limit))
    return Rebuilt;
  return Exact->Fits == BoolType ? condition(Exact) : forget(Exact);
}

Term Widening::condition(Term Exact) {
  TruthTable Table(T, From, Exact);
  const auto [Must, May] = Table.of(Exact);
  Term Surely = Table.formula(Must);
  if (Must == May)
    return Surely;
  Term Perhaps = Table.formula(May);
  return T.both(Perhaps, T.either(Surely, Table.rest()));
}

Term Widening::weaken(Term Exact) {
  if (Term Known = Weakened.lookup(Exact))
    return Known;
  // A single test may be one by code out of sight, and must stay a guard.
  if (Term Test = Exact->is(Op::Not) ? (*Exact)[0] : Exact;
      isSmall(Exact, Limit) ||
      !(Test->is(Op::And) || Test->is(Op::Or) || Test->is(Op::Choice)))
    return value(Exact);
  TruthTable Table(T, From, Exact);
  return Weakened[Exact] = Table.formula(Table.of(Exact).May);
}

Term Widening::forget(ArrayRef<Term> Lost) {
  ArrayRef<Term> Inputs;
  ArrayRef<Term> Tested;
  ArrayRef<Term> Operands;
  UnknownKind Why = UnknownKind::Derived;
  ConstantRange Interval = Intervals->of(Lost.front());
  for (Term One : Lost) {
    Inputs = From.join(Inputs, From.inputsOf(One));
    Tested = From.join(Tested, From.testedIn(One));
    Operands = From.join(Operands, From.operandsOf(One));
    Why = std::max(Why, From.kindOf(One));
    Interval = Interval.unionWith(Intervals->of(One), ConstantRange::Signed);
  }
  // With no input among its operands, no less is known of it than of them.
  Term Unknown = !Operands.empty() || Why == UnknownKind::Widened
                     ? T.widened(Lost.front()->Fits.Bits == 0
                                     ? Tested
                                     : From.join(Tested, Operands),
                                 Operands)
                 : Why == UnknownKind::Derived ? T.unknown(Why)
                                               : T.unknown(Why, Inputs);
  const APInt Least = Interval.getSignedMin();
  const unsigned Bits = (Interval.getSignedMax() - Least).getActiveBits();
  if (Least.isStrictlyPositive() && Bits < 32)
    return T.binary(
        Op::Add,
        T.convert(Unknown, {static_cast<uint8_t>(std::max(Bits, 2U)), false}),
        T.constant(Least.getSExtValue()));
  const IntegerType Fits = Lost.front()->Fits;
  return Lost.size() == 1 && Fits.Bits != 0 ? T.convert(Unknown, Fits)
                                            : Unknown;
}

Term Widening::merge(ArrayRef<Term> Arms) {
  return Arms.size() == 1 ? value(Arms.front()) : forget(Arms);
}

Term Widening::choice(Term Exact, ArrayRef<Term> Parts) {
  SmallVector<Term> Choices;
  SmallVector<Term> Tests;
  SmallVector<Term> Arms;
  for (Term Part : Parts) {
    (Part->is(Op::Choice) ? Choices : Arms).push_back(Part);
    if (Part->is(Op::Choice))
      Tests.push_back((*Part)[0]);
  }
  TruthTable Table(T, From, Tests);
  DenseMap<Term, TruthTable::Rows> Reached{{Exact, ~TruthTable::Rows()}};
  // A term is younger than its operands, so this puts it before them.
  std::ranges::sort(Choices, std::greater(), &Node::Id);
  for (Term Choice : Choices) {
    const auto [Must, May] = Table.of((*Choice)[0]);
    const TruthTable::Rows Here = Reached[Choice];
    Reached[(*Choice)[1]] |= Here & May;
    Reached[(*Choice)[2]] |= Here & ~Must;
  }

  // Arms of one sort are merged, past the first few. Zero is a sort by itself.
  enum Sort : uint8_t { Zero, Literal, Unknown, Address, Input };
  std::array<SmallVector<Term>, Input + 1> Sorted;
  std::ranges::sort(Arms, {}, &Node::Id);
  for (Term Arm : Arms)
    if (Reached[Arm].any())
      Sorted[Arm->isFalse()                  ? Zero
             : Arm->isConstant()             ? Literal
             : Arm->isAddress()              ? Address
             : !From.operandsOf(Arm).empty() ? Input
                                             : Unknown]
          .push_back(Arm);
  Term Result = nullptr;
  TruthTable::Rows Others;
  const auto Add = [&](ArrayRef<Term> Group) {
    TruthTable::Rows Here;
    for (Term Arm : Group)
      Here |= Reached[Arm];
    Term Arm = merge(Group);
    if (Result) {
      Term Surely = Table.formula(Here & ~Others);
      Term Perhaps = Table.formula(Here);
      // A literal 0 is evidence only for as long as it is known when it is
      // taken.
      if (Surely != Perhaps && Arm->isFalse() && !Table.losesSizes())
        Arm = T.choice(Surely, Arm, T.unknown(UnknownKind::Derived));
      Arm = T.choice(Surely == Perhaps
                         ? Surely
                         : T.both(Perhaps, T.either(Surely, Table.rest())),
                     Arm, Result);
    }
    Result = Arm;
    Others |= Here;
  };
  for (const Sort Kind : {Unknown, Literal, Address, Input, Zero}) {
    ArrayRef<Term> Group = Sorted[Kind];
    size_t Apart = Kind == Unknown ? 0 : budget::MaxKeptArms;
    if (Kind == Literal && Group.size() > Apart)
      Apart = 0;
    if (Group.size() > Apart)
      Add(Group.drop_front(Apart));
    for (Term Arm : Group.take_front(Apart))
      Add(Arm);
  }
  return Result;
}

Term Widening::unwritten(Term Aggregate) {
  while (Aggregate->is(Op::Update))
    Aggregate = (*Aggregate)[0];
  if (!Aggregate->is(Op::Choice))
    return Aggregate;
  if (Term Known = Unwritten.lookup(Aggregate))
    return Known;
  Term Then = unwritten((*Aggregate)[1]);
  Term Result = T.choice((*Aggregate)[0], Then, unwritten((*Aggregate)[2]));
  return Unwritten[Aggregate] = Result;
}

Term Widening::aggregate(Term Exact) {
  Layers Parts = layersOf(Exact);
  T.charge(Parts.Parts);
  SetVector<Term> &Keys = Parts.Keys;
  const auto IsIndex = [](Term Key) { return !Key->is(Op::Name); };
  const bool LosesElements =
      count_if(Keys, IsIndex) > 2 * budget::MaxListElements ||
      any_of(Keys, [](Term Key) { return !Key->isFixed(); });
  if (LosesElements) {
    Keys.remove_if(IsIndex);
    Keys.insert(T.Length);
  }
  auto Written = Parts.valuesByKey();
  Term Result = LosesElements ? forget(Exact) : value(unwritten(Exact));
  for (Term Key : reverse(Keys)) {
    SmallVector<Term, 2> &Values = Written[Key];
    Values.push_back(T.select(Result, Key));
    Result = T.update(Result, Key,
                      isSpent() ? forget(Values) : value(T.select(Exact, Key)));
  }
  return Result;
}

/// The conjuncts of \p Condition, with each test of an `if (a || b) return` by
/// itself, so that a large one cannot take a short one with it.
static SmallVector<Term> splitGuards(Terms &T, Term Condition) {
  SmallVector<Term> Tests;
  SmallVector<Term> Work{Condition};
  DenseSet<Term> Seen;
  while (!Work.empty()) {
    Term Test = Work.pop_back_val();
    if (!Seen.insert(Test).second)
      continue;
    if (Term Either = (*Test)[0]; Test->is(Op::And))
      Work.append({(*Test)[1], (*Test)[0]});
    else if (Test->is(Op::Not) && Either->is(Op::Or) &&
             Test->Size > budget::MaxAtomTerms)
      Work.append({T.negate((*Either)[1]), T.negate((*Either)[0])});
    else
      Tests.push_back(Test);
  }
  return Tests;
}

Term Widening::slice(Term Exact, ArrayRef<Term> Values, size_t Room) {
  if (isSmall(Exact, Room))
    return Exact;
  DenseSet<Term> Subjects;
  walk(Values, [&](Term Part) {
    if (Part->isVariable())
      Subjects.insert(Part);
    return true;
  });
  ArrayRef<Term> Inputs;
  for (Term Value : Values)
    Inputs = From.join(Inputs, From.inputsOf(Value));

  // A parameter is the likeliest to be a literal in some caller.
  SmallVector<std::tuple<unsigned, unsigned, size_t, Term>> Ranked;
  const SmallVector<Term> Conjuncts = splitGuards(T, Exact);
  T.charge(Conjuncts.size());
  const auto IsOnSubject = [&](Term Test) {
    return Test->Size <= budget::MaxAtomTerms &&
           any_of(variablesIn(Test),
                  [&](Term Variable) { return Subjects.contains(Variable); });
  };
  // A guard may test what is said to be equal to a subject.
  for (Term Conjunct : Conjuncts)
    if (Conjunct->is(Op::Equal) && IsOnSubject(Conjunct))
      set_union(Subjects, variablesIn(Conjunct));
  for (const auto [Position, Conjunct] : enumerate(Conjuncts)) {
    const ArrayRef<Term> Own = From.inputsOf(Conjunct);
    const bool IsAtom = Conjunct->Size <= budget::MaxAtomTerms;
    const bool Bears =
        any_of(Own, [&](Term Input) { return is_contained(Inputs, Input); }) ||
        IsOnSubject(Conjunct);
    const bool IsOnParameter =
        any_of(Own, [](Term Input) { return Input->is(Op::Parameter); });
    if (Bears || !Own.empty())
      Ranked.emplace_back((Bears           ? 0
                           : IsOnParameter ? 1
                                           : 2) +
                              (IsAtom ? 0 : 3),
                          IsAtom ? Conjunct->Size : 0, Position, Conjunct);
  }
  sort(Ranked);

  SmallVector<std::pair<size_t, Term>> Kept;
  DenseSet<Term> Counted;
  for (const auto &[Rank, Size, Position, Conjunct] : Ranked) {
    if (Counted.size() > Room)
      break;
    Kept.emplace_back(Position, weaken(Conjunct));
    walk(Kept.back().second,
         [&](Term Part) { return Counted.insert(Part).second; });
  }
  sort(Kept, less_first());
  Term Result = T.True;
  for (Term Conjunct : make_second_range(Kept))
    Result = T.both(Result, Conjunct);
  return Result;
}

} // namespace backend_tidy::flow
