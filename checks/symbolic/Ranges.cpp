#include "checks/symbolic/Ranges.h"

using namespace llvm;

namespace backend_tidy::flow {

constexpr unsigned Width = 64;

static APInt bitsOf(int64_t Value) {
  return {Width, static_cast<uint64_t>(Value)};
}

Ranges::Ranges(ArrayRef<Term> Conditions) {
  for (Term Condition : Conditions) {
    if (!Condition->is(Op::ULess) || !(*Condition)[1]->isTrue())
      continue;
    Term Bounded = (*Condition)[0];
    ConstantRange Allowed(bitsOf(0), bitsOf((*Condition)[1]->Value));
    if (Bounded->is(Op::Add) && (*Bounded)[1]->isConstant()) {
      Allowed = Allowed.subtract(bitsOf((*Bounded)[1]->Value));
      Bounded = (*Bounded)[0];
    }
    if (!Bounded->isVariable())
      continue;
    ConstantRange &Range = Known.try_emplace(Bounded, Allowed).first->second;
    if (const ConstantRange Both = Range.intersectWith(Allowed);
        !Both.isEmptySet())
      Range = Both;
  }
}

ConstantRange Ranges::of(Term T) {
  if (const auto Found = Known.find(T); Found != Known.end())
    return Found->second;
  const ConstantRange Range = compute(T);
  return Known.try_emplace(T, Range).first->second;
}

ConstantRange Ranges::compute(Term T) {
  const auto [A, B, C] = T->Operands;
  // Dividing by zero gives zero here, where LLVM gives nothing.
  const auto OrZero = [](const ConstantRange &R) {
    return R.unionWith(bitsOf(0), ConstantRange::Signed);
  };
  if (T->isTest())
    return {bitsOf(0), bitsOf(2)};
  switch (T->Kind) {
  case Op::Constant:
    return bitsOf(T->Value);
  case Op::Source:
    return of(A);
  case Op::Choice:
    return of(B).unionWith(of(C), ConstantRange::Signed);
  case Op::Convert: {
    const ConstantRange Narrow = of(A).zextOrTrunc(T->Fits.Bits);
    return T->Fits.Signed ? Narrow.sextOrTrunc(Width)
                          : Narrow.zextOrTrunc(Width);
  }
  case Op::Add:
    return of(A).add(of(B));
  case Op::Sub:
    return of(A).sub(of(B));
  case Op::Mul:
    return of(A).multiply(of(B));
  case Op::SDiv:
    return of(A).isFullSet() ? of(A) : OrZero(of(A).sdiv(of(B)));
  case Op::UDiv:
    return OrZero(of(A).udiv(of(B)));
  case Op::SRem:
    return OrZero(of(A).srem(of(B)));
  case Op::URem:
    return OrZero(of(A).urem(of(B)));
  case Op::BitAnd:
    return of(A).binaryAnd(of(B));
  case Op::BitOr:
    return of(A).binaryOr(of(B));
  default:
    return ConstantRange::getFull(Width);
  }
}

} // namespace backend_tidy::flow
