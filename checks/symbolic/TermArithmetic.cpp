// The integer and logical operators of Terms, with their simplifications.
#include "checks/support/Budget.h"
#include "checks/symbolic/Subterms.h"
#include "checks/symbolic/Term.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

using namespace llvm;

namespace backend_tidy::flow {

int64_t wrap(int64_t Value, IntegerType Type) {
  if (Type.Signed)
    return SignExtend64(Value, Type.Bits);
  return static_cast<int64_t>(Value & maskTrailingOnes<uint64_t>(Type.Bits));
}

int64_t fold(Op Kind, int64_t Left, int64_t Right) {
  const uint64_t L = Left;
  const uint64_t R = Right;
  const auto Signed = [](uint64_t Bits) { return static_cast<int64_t>(Bits); };
  switch (Kind) {
  case Op::Add:
    return Signed(L + R);
  case Op::Sub:
    return Signed(L - R);
  case Op::Mul:
    return Signed(L * R);
  case Op::SDiv:
    if (Right == -1)
      return Signed(-L);
    return Right == 0 ? 0 : Left / Right;
  case Op::UDiv:
    return R == 0 ? 0 : Signed(L / R);
  case Op::SRem:
    return Right == 0 || Right == -1 ? 0 : Left % Right;
  case Op::URem:
    return R == 0 ? 0 : Signed(L % R);
  case Op::Shl:
    return Signed(L << (R % 64));
  case Op::AShr:
    return Left >> (R % 64);
  case Op::LShr:
    return Signed(L >> (R % 64));
  case Op::BitAnd:
  case Op::And:
    return Left & Right;
  case Op::BitOr:
  case Op::Or:
    return Left | Right;
  case Op::BitXor:
    return Left ^ Right;
  case Op::Identical:
  case Op::Equal:
    return Left == Right;
  case Op::SLess:
    return Left < Right;
  case Op::ULess:
    return L < R;
  default:
    llvm_unreachable("not a binary operator");
  }
}

static bool isBool(Term T) { return T->Fits == BoolType; }

static bool fitsIn(IntegerType Inner, IntegerType Outer) {
  if (Inner.Bits == 0)
    return false;
  if (Outer.Bits == 64)
    return true;
  if (Inner.Signed == Outer.Signed)
    return Inner.Bits <= Outer.Bits;
  return Outer.Signed && Inner.Bits < Outer.Bits;
}

static IntegerType join(IntegerType Left, IntegerType Right) {
  if (Left.Bits == 0 || Right.Bits == 0)
    return {};
  if (fitsIn(Left, Right))
    return Right;
  return fitsIn(Right, Left) ? Left : Int64Type;
}

static bool areOpposite(Term Left, Term Right) {
  return (Left->is(Op::Not) && (*Left)[0] == Right) ||
         (Right->is(Op::Not) && (*Right)[0] == Left);
}

static bool areElementsOfOneArray(Term Left, Term Right) {
  return Left->is(Op::Member) && Right->is(Op::Member) &&
         (*Left)[0] == (*Right)[0] && !(*Left)[1]->is(Op::Name) &&
         !(*Right)[1]->is(Op::Name);
}

/// Reduces two pointers into one array to their positions in it.
static bool stripCommonArray(Term &Left, Term &Right, Term Zero) {
  if (areElementsOfOneArray(Left, Right)) {
    Left = (*Left)[1];
    Right = (*Right)[1];
    return true;
  }
  const auto Base = [](Term T) { return T->is(Op::Offset) ? (*T)[0] : T; };
  if (Left == Right || Base(Left) != Base(Right))
    return false;
  Left = Left->is(Op::Offset) ? (*Left)[1] : Zero;
  Right = Right->is(Op::Offset) ? (*Right)[1] : Zero;
  return true;
}

/// The pointer to the whole object that \p Pointer leads into.
static Term baseOf(Term Pointer) {
  while (Pointer->is(Op::Member) || Pointer->is(Op::Offset))
    Pointer = (*Pointer)[0];
  return Pointer;
}

/// Whether two pointers lead into different objects. An object that a function
/// makes is younger than all that its inputs point to.
static bool areApart(Term Left, Term Right) {
  const auto IsMadeApart = [](Term Made, Term Other) {
    return Made->is(Op::Object) && Made != Other &&
           (Other->is(Op::Object) || Other->is(Op::Global) ||
            rootOf(Other)->is(Op::Parameter));
  };
  return IsMadeApart(baseOf(Left), baseOf(Right)) ||
         IsMadeApart(baseOf(Right), baseOf(Left));
}

Term Terms::choice(Term Condition, Term Then, Term Else) {
  if (Condition->isConstant())
    return Condition->isTrue() ? Then : Else;
  if (Condition->is(Op::Not))
    return choice((*Condition)[0], Else, Then);
  if (Then->is(Op::Choice) && (*Then)[0] == Condition)
    Then = (*Then)[1];
  if (Else->is(Op::Choice) && (*Else)[0] == Condition)
    Else = (*Else)[2];
  if (Then == Condition)
    Then = True;
  if (Else == Condition)
    Else = False;
  if (Then == Else)
    return Then;
  if (isBool(Then) && isBool(Else)) {
    if (Then->isConstant())
      return Then->isTrue() ? either(Condition, Else)
                            : both(negate(Condition), Else);
    if (Else->isConstant())
      return Else->isTrue() ? implies(Condition, Then) : both(Condition, Then);
  }
  return make(Op::Choice, join(Then->Fits, Else->Fits), Condition, Then, Else);
}

Term Terms::convert(Term Value, IntegerType Type) {
  if (Value->isConstant())
    return constant(wrap(Value->Value, Type));
  if (fitsIn(Value->Fits, Type))
    return Value;
  return make(Op::Convert, Type.Bits == 64 ? Int64Type : Type, Value);
}

Term Terms::binary(Op Kind, Term Left, Term Right) {
  if (Left->isConstant() && Right->isConstant())
    return constant(fold(Kind, Left->Value, Right->Value));
  if (Kind == Op::And)
    return both(Left, Right);
  if (Kind == Op::Or)
    return either(Left, Right);
  const bool Commutes = Kind == Op::Add || Kind == Op::Mul ||
                        Kind == Op::Equal ||
                        (Kind >= Op::BitAnd && Kind <= Op::BitXor);
  if (Commutes && !Right->isConstant() &&
      (Left->isConstant() || Left->Id > Right->Id))
    std::swap(Left, Right);
  const bool Compares = Kind >= Op::Equal;
  if ((Compares || Kind == Op::Sub) && stripCommonArray(Left, Right, False))
    return binary(Kind, Left, Right);
  if (Term Simple = Compares ? simplifyComparison(Kind, Left, Right)
                             : simplifyArithmetic(Kind, Left, Right))
    return Simple;
  return make(Kind, Compares ? BoolType : Int64Type, Left, Right);
}

Term Terms::simplifyArithmetic(Op Kind, Term Left, Term Right) {
  const bool Scales = Kind >= Op::Mul && Kind <= Op::BitAnd;
  if (Left->isFalse() && Scales)
    return False;
  if (Right->isFalse())
    return Kind == Op::BitAnd || (Scales && Kind < Op::Shl) ? False : Left;
  if (Right == True && Kind >= Op::Mul && Kind <= Op::UDiv)
    return Left;
  if (Kind == Op::Sub && Left == Right)
    return False;
  if (Kind == Op::Add && Right->isConstant() && Left->is(Op::Add) &&
      (*Left)[1]->isConstant())
    return binary(Op::Add, (*Left)[0], binary(Op::Add, (*Left)[1], Right));
  if (isBool(Left) && isBool(Right)) {
    if (Kind == Op::BitAnd)
      return both(Left, Right);
    if (Kind == Op::BitOr)
      return either(Left, Right);
  }
  return nullptr;
}

Term Terms::simplifyComparison(Op Kind, Term Left, Term Right) {
  if (Left == Right)
    return constant(Kind == Op::Equal || Kind == Op::Identical);
  if (Kind == Op::ULess && Right->isFalse())
    return False;
  if (Kind == Op::ULess && Left->isFalse())
    return truth(Right);
  if (Kind != Op::Equal && Kind != Op::Identical)
    return nullptr;
  const auto IsDistinct = [](Term T) {
    return T->isConstant() || (T->isAddress() && !T->is(Op::Member));
  };
  if ((IsDistinct(Left) && IsDistinct(Right)) ||
      (Left->isAddress() && Right->isFalse()) || areApart(Left, Right))
    return False;
  if (isBool(Left) && Right->isConstant()) {
    if (Right->isFalse())
      return negate(Left);
    return Right == True ? Left : False;
  }
  const auto Decides = [&](Term T) {
    return IsDistinct(T) || baseOf(T)->is(Op::Object);
  };
  if (Decides(Left))
    std::swap(Left, Right);
  Term Chosen = Left->is(Op::Convert) ? (*Left)[0] : Left;
  return Decides(Right) &&
                 Chosen->Arms <= (Chosen == Left ? budget::MaxComparedArms : 2)
             ? compareArms(Kind, Left, Right)
             : nullptr;
}

Term Terms::compareArms(Op Kind, Term Left, Term Right) {
  Term Chosen = Left->is(Op::Convert) ? (*Left)[0] : Left;
  if (!Chosen->is(Op::Choice))
    return nullptr;
  const auto Compare = [&](Term Arm) {
    return binary(Kind, Chosen == Left ? Arm : convert(Arm, Left->Fits), Right);
  };
  Term Then = Compare((*Chosen)[1]);
  return choice((*Chosen)[0], Then, Compare((*Chosen)[2]));
}

Term Terms::all(ArrayRef<Term> Conditions) {
  Term All = True;
  for (Term Condition : Conditions)
    All = both(All, Condition);
  return All;
}

Term Terms::truth(Term Value) {
  return isBool(Value) ? Value : negate(equal(Value, False));
}

Term Terms::negate(Term Condition) {
  if (Condition->isConstant())
    return constant(Condition->isFalse());
  if (Condition->is(Op::Not))
    return (*Condition)[0];
  return make(Op::Not, BoolType, Condition);
}

Term Terms::both(Term Left, Term Right) {
  if (Left->isFalse() || Right->isFalse() || areOpposite(Left, Right))
    return False;
  if (Left->isTrue() || Left == Right)
    return Right;
  if (Left->is(Op::Or) && is_contained(Left->Operands, Right))
    return Right;
  if (Right->is(Op::Or) && is_contained(Right->Operands, Left))
    return Left;
  return Right->isTrue() ? Left : make(Op::And, BoolType, Left, Right);
}

Term Terms::either(Term Left, Term Right) {
  if (Left->isTrue() || Right->isTrue() || areOpposite(Left, Right))
    return True;
  if (Left->isFalse() || Left == Right)
    return Right;
  // `a || (!a && b)`, which every join after a test makes.
  for (const auto [One, Other] :
       {std::pair(Left, Right), std::pair(Right, Left)})
    if (Other->is(Op::And))
      for (const unsigned Side : {0, 1}) {
        if ((*Other)[Side] == One)
          return One;
        if (areOpposite((*Other)[Side], One))
          return either(One, (*Other)[1 - Side]);
      }
  return Right->isFalse() ? Left : make(Op::Or, BoolType, Left, Right);
}

} // namespace backend_tidy::flow
