#include "checks/symbolic/Ranges.h"

#include "checks/support/Budget.h"

using namespace llvm;

namespace backend_tidy::flow {

constexpr unsigned Width = 64;

static APInt bitsOf(int64_t Value) {
  return {Width, static_cast<uint64_t>(Value)};
}

static ConstantRange convert(const ConstantRange &Range, IntegerType Type) {
  const ConstantRange Narrow = Range.zextOrTrunc(Type.Bits);
  return Type.Signed ? Narrow.sextOrTrunc(Width) : Narrow.zextOrTrunc(Width);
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
    ConstantRange &Range = Facts.try_emplace(Bounded, Allowed).first->second;
    if (const ConstantRange Both = Range.intersectWith(Allowed);
        !Both.isEmptySet())
      Range = Both;
  }
}

void Ranges::bound(Term Variable, int64_t Min, int64_t Max) {
  Facts.insert_or_assign(Variable, ConstantRange(bitsOf(Min), bitsOf(Max + 1)));
}

ConstantRange Ranges::of(Term T) {
  if (const auto Found = Known.find(T); Found != Known.end())
    return Found->second;
  ConstantRange Range = compute(T);
  if (const auto Fact = Facts.find(T); Fact != Facts.end())
    Range = Range.intersectWith(Fact->second);
  return Known.try_emplace(T, Range).first->second;
}

static ConstantRange truthValue(bool Holds) { return bitsOf(Holds ? 1 : 0); }

static CmpInst::Predicate predicateOf(Term Comparison, bool Holds) {
  if (Comparison->is(Op::SLess))
    return Holds ? CmpInst::ICMP_SLT : CmpInst::ICMP_SGE;
  if (Comparison->is(Op::ULess))
    return Holds ? CmpInst::ICMP_ULT : CmpInst::ICMP_UGE;
  return Holds ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE;
}

Term boundedBy(Term Test) {
  if (Test->is(Op::Not))
    Test = (*Test)[0];
  if (!Test->isComparison())
    return nullptr;
  const auto [A, B, C] = Test->Operands;
  return B->isConstant() ? A : A->isConstant() ? B : nullptr;
}

std::optional<Bound> boundIn(Term Test) {
  Term Number = boundedBy(Test);
  if (!Number)
    return std::nullopt;
  Term Comparison = Test->is(Op::Not) ? (*Test)[0] : Test;
  const CmpInst::Predicate Relation =
      predicateOf(Comparison, Test == Comparison);
  const bool IsLeft = (*Comparison)[0] == Number;
  return Bound{Number,
               ConstantRange::makeExactICmpRegion(
                   IsLeft ? Relation : CmpInst::getSwappedPredicate(Relation),
                   bitsOf((*Comparison)[IsLeft ? 1 : 0]->Value))};
}

bool Ranges::narrowTest(Term Test, bool Holds) {
  const auto [A, B, C] = Test->Operands;
  if (Test->is(Op::Not))
    return narrow(A, truthValue(!Holds));
  if (Test->isComparison()) {
    const CmpInst::Predicate Relation = predicateOf(Test, Holds);
    return narrow(A, ConstantRange::makeAllowedICmpRegion(Relation, of(B))) &&
           narrow(B, ConstantRange::makeAllowedICmpRegion(
                         CmpInst::getSwappedPredicate(Relation), of(A)));
  }
  // Both sides follow, or else one once the other has failed to.
  const bool Both = Test->is(Op::And) == Holds;
  const ConstantRange Wanted = truthValue(Holds);
  return ((!Both && of(B).contains(Wanted)) || narrow(A, Wanted)) &&
         ((!Both && of(A).contains(Wanted)) || narrow(B, Wanted));
}

bool Ranges::narrow(Term T, const ConstantRange &Allowed) {
  const ConstantRange Now = of(T).intersectWith(Allowed);
  if (Now.isEmptySet())
    return false;
  if (!Visited.insert(T).second && Now == of(T))
    return true;
  HasLearnt |= Now != of(T);
  Facts.insert_or_assign(T, Now);
  Known.insert_or_assign(T, Now);
  const auto [A, B, C] = T->Operands;
  if (T->isTest())
    return !Now.isSingleElement() || narrowTest(T, !Now.contains(bitsOf(0)));
  const auto Avoids = [&](Term Arm) {
    return of(Arm).intersectWith(Now).isEmptySet();
  };
  const ConstantRange NotZero = ConstantRange(bitsOf(0)).inverse();
  switch (T->Kind) {
  case Op::Source:
    return narrow(A, Now);
  case Op::Convert:
    if (convert(ConstantRange::getFull(Width), T->Fits).contains(of(A)))
      return narrow(A, Now);
    return Now.contains(bitsOf(0)) || narrow(A, NotZero);
  case Op::Add:
    return narrow(A, Now.sub(of(B))) && narrow(B, Now.sub(of(A)));
  case Op::Mul:
    return Now.contains(bitsOf(0)) ||
           (narrow(A, NotZero) && narrow(B, NotZero));
  case Op::Choice:
    if (Avoids(B) || Avoids(C))
      if (!narrow(A, truthValue(!Avoids(B))))
        return false;
    return !of(A).isSingleElement() ||
           narrow(of(A).contains(bitsOf(0)) ? C : B, Now);
  default:
    return true;
  }
}

bool Ranges::refute(ArrayRef<Term> Conditions) {
  Ranges All(Conditions);
  for (unsigned Round = 0; Round < budget::IntervalRounds; ++Round) {
    All.Known.clear();
    All.Visited.clear();
    if (!all_of(Conditions,
                [&](Term Test) { return All.narrow(Test, truthValue(true)); }))
      return true;
    if (!std::exchange(All.HasLearnt, false))
      break;
  }
  return false;
}

ConstantRange Ranges::compute(Term T) {
  const auto [A, B, C] = T->Operands;
  // Dividing by zero gives zero here, where LLVM gives nothing.
  const auto OrZero = [](const ConstantRange &R) {
    return R.unionWith(bitsOf(0), ConstantRange::Signed);
  };
  if (T->isComparison()) {
    for (const bool Holds : {true, false})
      if (of(A).icmp(predicateOf(T, Holds), of(B)))
        return truthValue(Holds);
    return {bitsOf(0), bitsOf(2)};
  }
  switch (T->Kind) {
  case Op::Constant:
    return bitsOf(T->Value);
  case Op::Source:
    return of(A);
  case Op::Choice:
    if (of(A).isSingleElement())
      return of(of(A).contains(bitsOf(0)) ? C : B);
    return of(B).unionWith(of(C), ConstantRange::Signed);
  case Op::Convert:
    return convert(of(A), T->Fits);
  case Op::Not:
    return truthValue(true).sub(of(A));
  case Op::And:
    return of(A).umin(of(B));
  case Op::Or:
    return of(A).umax(of(B));
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    // The amount is taken modulo the width here.
    if (of(B).getUnsignedMax().uge(Width))
      return ConstantRange::getFull(Width);
    return T->is(Op::Shl)    ? of(A).shl(of(B))
           : T->is(Op::LShr) ? of(A).lshr(of(B))
                             : of(A).ashr(of(B));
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
