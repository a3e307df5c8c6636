#include "checks/symbolic/Provenance.h"

#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

bool isInput(Term Place) {
  Term Root = rootOf(Place);
  return Root->is(Op::Parameter) ||
         (Root->is(Op::Unknown) && Root->Why == UnknownKind::Foreign);
}

/// An input or a global that is reached in a few steps.
static bool isLeaf(Term Place) {
  return Place->Size <= budget::MaxAtomTerms && Place->isPlace() &&
         (isInput(Place) || rootOf(Place)->is(Op::Global));
}

/// The terms whose values are a part of that of \p Value.
static SmallVector<Term, 2> dataOf(Term Value) {
  const auto [A, B, C] = Value->Operands;
  if (Value->isFixed() || Value->Fits == BoolType)
    return {};
  switch (Value->Kind) {
  case Op::Choice:
    return {B, C};
  case Op::Update:
    return {A, C};
  case Op::Unknown:
    return C ? SmallVector<Term, 2>{C} : SmallVector<Term, 2>();
  case Op::Select:
  case Op::Offset:
    return {A};
  default:
    return !A  ? SmallVector<Term, 2>()
           : B ? SmallVector<Term, 2>{A, B}
               : SmallVector<Term, 2>{A};
  }
}

static bool isOlder(Term Left, Term Right) { return Left->Id < Right->Id; }

ArrayRef<Term> Provenance::join(Set Left, Set Right) {
  if (Left.data() == Right.data() || Right.empty())
    return Left;
  if (Left.empty())
    return Right;
  Set &Joined = Joins[{Left.data(), Right.data()}];
  if (!Joined.empty())
    return Joined;
  SmallVector<Term, 32> Both;
  std::ranges::set_union(Left, Right, std::back_inserter(Both), isOlder);
  if (Both.size() > budget::MaxTrackedInputs) {
    // Sources stay, and then what is nearest to a parameter.
    std::ranges::stable_sort(
        Both, {}, [](Term One) { return One->is(Op::Source) ? 0 : One->Size; });
    Both.truncate(budget::MaxTrackedInputs);
    sort(Both, isOlder);
  }
  return Joined = intern(Both);
}

ArrayRef<Term> Provenance::intern(Set Members) {
  const auto Known = Interned.find(Members);
  return Known != Interned.end() ? *Known
                                 : *Interned.insert(Members.copy(Sets)).first;
}

ArrayRef<Term> Provenance::operandsOf(Term Value) {
  if (const auto Known = Operands.find(Value); Known != Operands.end())
    return Known->second;
  Set Found;
  if (isLeaf(Value->is(Op::Source) ? (*Value)[0] : Value))
    Found = intern(Value);
  else
    for (Term Part : dataOf(Value))
      Found = join(Found, operandsOf(Part));
  return Operands[Value] = Found;
}

ArrayRef<Term> Provenance::inputsOf(Term Value) {
  if (!Value || (Value->is(Op::Unknown) && Value->Why == UnknownKind::Derived))
    return {};
  if (const auto Known = Inputs.find(Value); Known != Inputs.end())
    return Known->second;
  Set Found;
  if (isLeaf(Value->is(Op::Source) ? (*Value)[0] : Value))
    Found = intern(Value);
  else
    for (Term Part : Value->Operands)
      Found = join(Found, inputsOf(Part));
  return Inputs[Value] = Found;
}

static bool hasChoice(Term Number) {
  bool Has = false;
  walk(Number, [&](Term Part) {
    Has |= Part->is(Op::Choice);
    return !Has && Part->isComputed();
  });
  return Has;
}

ArrayRef<Term> Provenance::testedIn(Term Value) {
  if (!Value || Value->isFixed())
    return {};
  if (const auto Known = Tested.find(Value); Known != Tested.end())
    return Known->second;
  Set Found;
  if (Value->isVariable()) {
    if (Value->Why == UnknownKind::Widened)
      Found = inputsOf((*Value)[0]);
  } else {
    // Past a choice, as in `max(n, 1)`, it is no test of the operands.
    if (Term Number = testedForZero(Value); Number && !hasChoice(Number))
      Found = operandsOf(Number);
    for (Term Part : Value->Operands)
      Found = join(Found, testedIn(Part));
  }
  return Tested[Value] = Found;
}

UnknownKind Provenance::kindOf(Term Value) {
  if (Value->is(Op::Unknown))
    return std::max(Value->Why, UnknownKind::Derived);
  if (const auto Known = Kinds.find(Value); Known != Kinds.end())
    return Known->second;
  UnknownKind Found = UnknownKind::Derived;
  for (Term Part : dataOf(Value))
    Found = std::max(Found, kindOf(Part));
  return Kinds[Value] = Found;
}

} // namespace backend_tidy::flow
