// Lowers the built-in operators.
#include "checks/frontend/FunctionLowering.h"
#include "checks/frontend/Syntax.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace backend_tidy::flow {

constexpr int64_t RealOne = int64_t{1} << FractionBits;

Value FunctionLowering::convertNumber(Value Number, QualType From,
                                      QualType To) {
  if (To->isBooleanType())
    return isZero(isZero(Number));
  if (To->isRealFloatingType() && !From->isRealFloatingType())
    return binary(Op::Mul, Number, constant(RealOne));
  if (From->isRealFloatingType() && !To->isRealFloatingType())
    Number = binary(Op::SDiv, Number, constant(RealOne));
  return convert(Number, To);
}

Value FunctionLowering::lowerUnary(const UnaryOperator &E) {
  const Expr *Operand = E.getSubExpr();
  if (E.isIncrementDecrementOp())
    return lowerIncrement(E);
  switch (E.getOpcode()) {
  case UO_Deref:
    return value(Operand);
  case UO_AddrOf: {
    const Value Object = emit(Operand);
    if (const Instruction &Last = Out.Code[Object]; Last.Code == Opcode::Call)
      Out.Calls[Last.Immediate].IsAddressOnly = true;
    return Object;
  }
  case UO_Plus:
  case UO_Extension:
    return emit(Operand);
  case UO_LNot:
    return isZero(value(Operand));
  case UO_Minus: {
    const Value Zero = constant(0);
    return convert(binary(Op::Sub, Zero, value(Operand)), E.getType());
  }
  case UO_Not: {
    const Value Ones = constant(-1);
    return convert(binary(Op::BitXor, value(Operand), Ones), E.getType());
  }
  default:
    return lowerOpaque(&E);
  }
}

Value FunctionLowering::lowerIncrement(const UnaryOperator &E) {
  const QualType Ty = E.getSubExpr()->getType();
  const Value Object = emit(E.getSubExpr());
  const Value Old = load(Object, Ty);
  const Value One = constant(Ty->isRealFloatingType() ? RealOne : 1);
  const Value New = convert(
      arithmetic(E.isIncrementOp() ? BO_Add : BO_Sub, Old, One, Ty, AST.IntTy),
      Ty);
  store(Object, New);
  if (E.isGLValue())
    return Object;
  return E.isPrefix() ? New : Old;
}

Value FunctionLowering::lowerBinary(const BinaryOperator &E) {
  if (E.isAssignmentOp())
    return lowerAssignment(E);
  if (E.isLogicalOp())
    return lowerLogical(E.getOpcode() == BO_LOr, *E.getLHS(), *E.getRHS());
  if (E.isCommaOp()) {
    emit(E.getLHS());
    return emit(E.getRHS());
  }
  // Any of the object's fields may be written through the result.
  if (E.isPtrMemOp() && E.isGLValue() && !E.getType().isConstQualified()) {
    forget(E.getOpcode() == BO_PtrMemI ? value(E.getLHS())
                                       : address(E.getLHS()));
    return add(Opcode::Allocate);
  }
  if (E.getOpcode() == BO_Cmp)
    return lowerThreeWay(E);
  if (E.isPtrMemOp() || !E.getType()->isScalarType())
    return lowerOpaque(&E);
  const auto Operand = [&](const Expr *Side) {
    if (!E.isRelationalOp() || !isLimitThatAborts(*Side))
      return value(Side);
    addMarker(LimitCheckMarker, {}, Deciding->getSourceRange());
    return constant(INT64_MAX);
  };
  const Value Left = Operand(E.getLHS());
  const Value Right = Operand(E.getRHS());
  markDivision(E, Right);
  return convert(arithmetic(E.getOpcode(), Left, Right, E.getLHS()->getType(),
                            E.getRHS()->getType()),
                 E.getType());
}

Value FunctionLowering::lowerTest(const Expr &Test, const Stmt &Choice) {
  const llvm::SaveAndRestore InTest(Deciding, &Choice);
  return value(&Test);
}

/// Whether \p S ends the program, where another would throw or return.
static bool aborts(const Stmt *S) {
  if (const auto *Block = dyn_cast_if_present<CompoundStmt>(S))
    return llvm::any_of(Block->body(), aborts);
  if (const auto *Once = dyn_cast_if_present<DoStmt>(S))
    return aborts(Once->getBody());
  const auto *E = dyn_cast_if_present<Expr>(S);
  const auto *Called = E ? dyn_cast<CallExpr>(E->IgnoreParenCasts()) : nullptr;
  const FunctionDecl *F = Called ? Called->getDirectCallee() : nullptr;
  return F && F->isNoReturn() &&
         (F->isExternC() || qualifiedName(*F) == "std::terminate");
}

bool FunctionLowering::isLimitThatAborts(const Expr &Operand) const {
  if (!Deciding || llvm::none_of(Deciding->children(), aborts))
    return false;
  if (Expr::EvalResult Folded;
      !Operand.isValueDependent() && Operand.EvaluateAsInt(Folded, AST)) {
    const int64_t Least = Whole.Words.leastDeviceLimit();
    return Folded.Val.getInt() == Least || Folded.Val.getInt() == Least + 1;
  }
  return model::findFirst<Expr>(&Operand, [&](const Expr &Part) {
    const auto *Named =
        dyn_cast_if_present<NamedDecl>(Part.getReferencedDeclOfCallee());
    return Named && Named->getIdentifier() &&
           Whole.Words.isDeviceLimit(Named->getName());
  });
}

void FunctionLowering::markDivision(const BinaryOperator &E, Value Divisor) {
  const Expr &Right = *E.getRHS();
  if (llvm::is_contained({BO_Div, BO_Rem, BO_DivAssign, BO_RemAssign},
                         E.getOpcode()) &&
      Right.getType()->isIntegerType() && !Right.isValueDependent() &&
      !Right.isEvaluatable(AST))
    addMarker(DivisionMarker, Divisor, {E.getOperatorLoc(), E.getEndLoc()});
}

/// An ordering is the number -1, 0 or 1.
Value FunctionLowering::lowerThreeWay(const BinaryOperator &E) {
  const QualType Ty = E.getLHS()->getType();
  const Value Left = value(E.getLHS());
  const Value Right = value(E.getRHS());
  const Value IsGreater = arithmetic(BO_GT, Left, Right, Ty, Ty);
  return binary(Op::Sub, IsGreater, arithmetic(BO_LT, Left, Right, Ty, Ty));
}

Value FunctionLowering::lowerAssignment(const BinaryOperator &E) {
  // A write to address 0 is meant to crash.
  if (const auto *Star = dyn_cast<UnaryOperator>(E.getLHS()->IgnoreParens());
      Star && Star->getOpcode() == UO_Deref &&
      Star->getSubExpr()->IgnoreParenCasts()->isNullPointerConstant(
          AST, Expr::NPC_ValueDependentIsNotNull))
    add(Opcode::Stop);
  bindToField(E.getRHS(), E.getLHS());
  Value New = value(E.getRHS());
  const Value Object = emit(E.getLHS());
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(&E)) {
    const QualType Ty = E.getLHS()->getType();
    const QualType Wide = Compound->getComputationLHSType();
    markDivision(E, New);
    New = arithmetic(BinaryOperator::getOpForCompoundAssignment(E.getOpcode()),
                     convertNumber(load(Object, Ty), Ty, Wide), New, Wide,
                     E.getRHS()->getType());
    New = convertNumber(convert(New, Wide), Wide, Ty);
  }
  store(Object, New);
  return E.isGLValue() ? Object : New;
}

Value FunctionLowering::lowerLogical(bool IsOr, const Expr &Left,
                                     const Expr &Right) {
  const Value Result = temporary(constant(IsOr));
  const Label End = newLabel();
  const Value First = valueAs(Left, AST.BoolTy);
  jumpUnless(IsOr ? isZero(First) : First, End);
  store(Result, isZero(isZero(valueAs(Right, AST.BoolTy))));
  place(End);
  return add(Opcode::Load, Result);
}

Value FunctionLowering::realArithmetic(BinaryOperatorKind Kind, Value Left,
                                       Value Right) {
  const Value One = constant(RealOne);
  const bool Divides = Kind == BO_Div;
  const Value Dividend = binary(Op::Mul, Left, Divides ? One : Right);
  const Value Divisor = Divides ? Right : One;
  const Value IsInexact = isZero(isZero(binary(Op::SRem, Dividend, Divisor)));
  return binary(Op::BitOr, binary(Op::SDiv, Dividend, Divisor), IsInexact);
}

Value FunctionLowering::arithmetic(BinaryOperatorKind Kind, Value Left,
                                   Value Right, QualType LeftType,
                                   QualType RightType) {
  const bool IsReal = LeftType->isRealFloatingType();
  const bool IsSigned = IsReal || LeftType->isSignedIntegerOrEnumerationType();
  const Op Less = IsSigned ? Op::SLess : Op::ULess;
  if (Kind == BO_Div || Kind == BO_Rem)
    add(Opcode::Assume, Right);
  if (IsReal && (Kind == BO_Mul || Kind == BO_Div))
    return realArithmetic(Kind, Left, Right);
  switch (Kind) {
  case BO_Add:
    if (RightType->isPointerType())
      return add(Opcode::Offset, Right, Left);
    return LeftType->isPointerType() ? add(Opcode::Offset, Left, Right)
                                     : binary(Op::Add, Left, Right);
  case BO_Sub:
    if (LeftType->isPointerType() && !RightType->isPointerType())
      return add(Opcode::Offset, Left, binary(Op::Sub, constant(0), Right));
    return binary(Op::Sub, Left, Right);
  case BO_Mul:
    return binary(Op::Mul, Left, Right);
  case BO_Div:
    return binary(IsSigned ? Op::SDiv : Op::UDiv, Left, Right);
  case BO_Rem:
    return binary(IsSigned ? Op::SRem : Op::URem, Left, Right);
  case BO_Shl:
    return binary(Op::Shl, Left, Right);
  case BO_Shr:
    return binary(IsSigned ? Op::AShr : Op::LShr, Left, Right);
  case BO_And:
    return binary(Op::BitAnd, Left, Right);
  case BO_Or:
    return binary(Op::BitOr, Left, Right);
  case BO_Xor:
    return binary(Op::BitXor, Left, Right);
  case BO_LT:
    return binary(Less, Left, Right);
  case BO_GT:
    return binary(Less, Right, Left);
  case BO_LE:
    return isZero(binary(Less, Right, Left));
  case BO_GE:
    return isZero(binary(Less, Left, Right));
  case BO_EQ:
    return binary(Op::Equal, Left, Right);
  case BO_NE:
    return isZero(binary(Op::Equal, Left, Right));
  default:
    return add(Opcode::Unknown);
  }
}

} // namespace backend_tidy::flow
