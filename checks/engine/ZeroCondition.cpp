#include "checks/engine/ZeroCondition.h"

#include "checks/engine/Regardless.h"
#include "checks/support/Budget.h"
#include "checks/symbolic/Ranges.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

ZeroCondition::ZeroCondition(Terms &T, ArrayRef<Term> Unknowns,
                             ArrayRef<Term> Sizes)
    : T(T), Unknowns(Unknowns.begin(), Unknowns.end()),
      Least(std::make_unique<Ranges>(ArrayRef<Term>())) {
  for (Term Unknown : Unknowns)
    Least->bound(Unknown, 1, 1);
  for (Term Size : Sizes)
    Least->bound(Size, 0, budget::MaxExtent);
}

ZeroCondition::~ZeroCondition() = default;

/// Whether \p Value is 0 just when a factor is. That is not so for rounding up,
/// as `((n - 1) / k + 1) * k` gives 0 by wrapping.
static bool isPlainProduct(Term Value) {
  return Value->is(Op::Mul) &&
         none_of(ArrayRef(Value->Operands).take_front(2), [](Term Factor) {
           Factor = bareValue(Factor);
           return Factor->is(Op::Add) && bareValue((*Factor)[0])->is(Op::UDiv);
         });
}

/// Whether \p Value is 0 just when its first operand is.
static bool keepsZero(Term Value) {
  // A sum of narrow numbers comes back to 0 by wrapping.
  if (Term Wide = (*Value)[0]; Value->is(Op::Convert))
    return Value->Fits != BoolType &&
           (Value->Fits.Bits == 64 || !Wide->isBinary() || Wide->is(Op::Shl) ||
            isPlainProduct(Wide));
  return Value->is(Op::Source) || Value->is(Op::Shl);
}

bool ZeroCondition::mayBeZero(Term Value) {
  if (Value->isFixed())
    return Value->isFalse();
  return Value->Fits == BoolType || Least->of(Value).contains(APInt(64, 0));
}

/// When the arms that \p Value takes have an operand that \p Accept takes.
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

/// When \p Value is computed without a division by 0, which gives no value.
static Term isDefined(Terms &T, Term Value, DenseMap<Term, Term> &Done) {
  if (!Value || !Value->isComputed() || Value->Fits == BoolType)
    return T.True;
  if (Term Known = Done.lookup(Value))
    return Known;
  const auto [A, B, C] = Value->Operands;
  Term Second = isDefined(T, B, Done);
  Term Result = Value->is(Op::Choice)
                    ? T.choice(A, Second, isDefined(T, C, Done))
                    : T.both(isDefined(T, A, Done), Second);
  return Done[Value] =
             Value->isDivision() ? T.both(Result, T.truth(B)) : Result;
}

/// Unknowns that cancel each other are no reason: a size or a literal 0 must
/// have a part.
Term ZeroCondition::ofArithmetic(Term Value) {
  DenseMap<Term, Term> Defined;
  Term Zero = T.both(T.equal(Value, T.False), isDefined(T, Value, Defined));
  SmallVector<Term> Own = operandsIn(Value);
  erase_if(Own, [&](Term Operand) { return !Unknowns.contains(Operand); });
  if (Own.empty())
    return Zero;
  const auto Uses = [&](function_ref<bool(Term)> Accept) {
    DenseMap<Term, Term> Done;
    return usesOperand(T, Value, Accept, Done);
  };
  Term HasUnknown =
      Uses([&](Term Operand) { return Unknowns.contains(Operand); });
  Term HasCause = Uses([&](Term Operand) {
    return !Operand->isTrue() && !Unknowns.contains(Operand);
  });
  Term Known = T.choice(HasUnknown, HasCause, Zero);
  if (Known->isFalse())
    return Known;
  return T.both(Known, holdsRegardless(T, Zero, Value, Own));
}

Term ZeroCondition::of(Term Value) {
  if (Term Known = Conditions.lookup(Value))
    return Known;
  const auto [A, B, C] = Value->Operands;
  Term Zero = T.False;
  if (keepsZero(Value)) {
    Zero = of(A);
  } else if (Value->is(Op::Choice)) {
    Term Then = of(B);
    Zero = T.choice(A, Then, of(C));
  } else if (isPlainProduct(Value)) {
    Term Left = of(A);
    Zero = T.either(Left, of(B));
  } else if (!Unknowns.contains(Value) && mayBeZero(Value)) {
    Zero = ofArithmetic(Value);
  }
  return Conditions[Value] = Zero;
}

static Term keepParts(Terms &T, Term Value, function_ref<bool(Term)> Keeps,
                      DenseMap<Term, Term> &Done) {
  if (Term Known = Done.lookup(Value))
    return Known;
  const auto [A, B, C] = Value->Operands;
  const auto Within = [&](Term Part) {
    return keepParts(T, Part, Keeps, Done);
  };
  Term Kept = T.True;
  if (Value->is(Op::Shl)) {
    Kept = Within(A);
  } else if (keepsZero(Value)) {
    Kept = T.rebuild(Value, {Within(A)});
  } else if (Value->is(Op::Choice)) {
    Term Then = Within(B);
    Kept = T.choice(A, Then, Within(C));
  } else if (isPlainProduct(Value)) {
    Term Left = Within(A);
    Kept = T.binary(Op::Mul, Left, Within(B));
  } else if (Keeps(Value)) {
    Kept = Value;
  }
  return Done[Value] = Kept;
}

Term keepParts(Terms &T, Term Value, function_ref<bool(Term)> Keeps) {
  DenseMap<Term, Term> Done;
  return keepParts(T, Value, Keeps, Done);
}

Term ZeroCondition::prune(Term Value, Term Condition) {
  SmallVector<Term> Guarded;
  for (Term Conjunct : conjunctsOf(Condition))
    if (const std::optional<Bound> Known = boundIn(Conjunct);
        Known && !Known->Allowed.contains(APInt(64, 0)))
      Guarded.push_back(Known->Number);
  DenseMap<Term, Term> Done;
  while (!Guarded.empty()) {
    Term Nonzero = Guarded.pop_back_val();
    if (!Done.try_emplace(Nonzero, T.True).second)
      continue;
    if (keepsZero(Nonzero) || Nonzero->is(Op::Mul))
      Guarded.push_back((*Nonzero)[0]);
    if (Nonzero->is(Op::Mul))
      Guarded.push_back((*Nonzero)[1]);
  }
  return keepParts(
      T, Value,
      [&](Term Part) { return !Unknowns.contains(Part) && mayBeZero(Part); },
      Done);
}

} // namespace backend_tidy::flow
