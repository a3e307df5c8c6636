// Lowers names, members, casts and conditionals, and dispatches the rest.
#include "checks/frontend/FunctionLowering.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

using namespace clang;

namespace backend_tidy::flow {

Value FunctionLowering::emit(const Expr *E) {
  if (isUnresolved(*E))
    return lowerUnresolved(*E);
  const Value Result = dispatch(E);
  if (isGuardMacroCondition(*E))
    add(Opcode::Assume, Result);
  return Result;
}

Value FunctionLowering::value(const Expr *E) {
  const Value Result = emit(E);
  return E->isGLValue() ? load(Result, E->getType()) : Result;
}

Value FunctionLowering::address(const Expr *E) {
  if (E->isGLValue())
    return emit(E);
  const Value Object = add(Opcode::Allocate);
  initialize(Object, E);
  return Object;
}

/// The constant that the compiler finds for a number, or NoValue.
Value FunctionLowering::fold(const Expr *E) {
  if (E->isGLValue() || E->isInstantiationDependent())
    return NoValue;
  if (Expr::EvalResult Result; E->getType()->isIntegralOrEnumerationType() &&
                               E->EvaluateAsInt(Result, AST))
    return constant(Result.Val.getInt().extOrTrunc(64).getSExtValue());
  if (llvm::APFloat Real(0.0);
      E->getType()->isRealFloatingType() && E->EvaluateAsFloat(Real, AST)) {
    bool IsInexact = false;
    Real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmTowardZero,
                 &IsInexact);
    const double Scaled = std::ldexp(Real.convertToDouble(), FractionBits);
    const int64_t Fixed = std::abs(Scaled) < 0x1p48 ? std::llround(Scaled) : 0;
    return Fixed != 0 || Scaled == 0 ? constant(Fixed) : unknown(E->getType());
  }
  return NoValue;
}

Value FunctionLowering::dispatch(const Expr *E) {
  switch (E->getStmtClass()) {
  case Stmt::ParenExprClass:
  case Stmt::GenericSelectionExprClass:
  case Stmt::ChooseExprClass:
    return emit(E->IgnoreParens());
  case Stmt::ExprWithCleanupsClass:
    return emit(cast<FullExpr>(E)->getSubExpr());
  case Stmt::ConstantExprClass: {
    const Value Folded = fold(E);
    return Folded != NoValue ? Folded : emit(cast<FullExpr>(E)->getSubExpr());
  }
  case Stmt::CXXBindTemporaryExprClass:
    return load(address(E), E->getType());
  case Stmt::CXXDefaultArgExprClass:
    return emit(cast<CXXDefaultArgExpr>(E)->getExpr());
  case Stmt::CXXDefaultInitExprClass: {
    const llvm::SaveAndRestore InObject(Self, InitializedObject);
    return emit(cast<CXXDefaultInitExpr>(E)->getExpr());
  }
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return emit(cast<SubstNonTypeTemplateParmExpr>(E)->getReplacement());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return emit(cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm());
  case Stmt::MaterializeTemporaryExprClass:
    return address(cast<MaterializeTemporaryExpr>(E)->getSubExpr());
  case Stmt::CompoundLiteralExprClass: {
    const Value Object =
        address(cast<CompoundLiteralExpr>(E)->getInitializer());
    return E->isGLValue() ? Object : load(Object, E->getType());
  }
  case Stmt::OpaqueValueExprClass: {
    const auto *Opaque = cast<OpaqueValueExpr>(E);
    if (const auto Known = OpaqueValues.find(Opaque);
        Known != OpaqueValues.end())
      return Known->second;
    return Opaque->getSourceExpr() ? emit(Opaque->getSourceExpr())
                                   : add(Opcode::Unknown);
  }
  case Stmt::ArrayInitLoopExprClass:
    return value(cast<ArrayInitLoopExpr>(E)->getCommonExpr());
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
    return constant(0);
  case Stmt::CXXThisExprClass:
    return Self != NoValue ? Self : add(Opcode::Unknown);
  case Stmt::DeclRefExprClass:
    return lowerReference(*cast<DeclRefExpr>(E));
  case Stmt::MemberExprClass:
    return lowerMember(*cast<MemberExpr>(E));
  case Stmt::ArraySubscriptExprClass: {
    const auto *Subscript = cast<ArraySubscriptExpr>(E);
    const Value Base = value(Subscript->getBase());
    const Value Element = add(Opcode::Offset, Base, value(Subscript->getIdx()));
    return E->isGLValue() ? Element : unknown(E->getType());
  }
  case Stmt::UnaryOperatorClass:
    return lowerUnary(*cast<UnaryOperator>(E));
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass:
    return lowerBinary(*cast<BinaryOperator>(E));
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass:
    return lowerConditional(*cast<AbstractConditionalOperator>(E));
  case Stmt::StmtExprClass:
    return lowerStatementExpression(*cast<StmtExpr>(E));
  case Stmt::AtomicExprClass:
    for (const Stmt *Operand : E->children()) {
      const Value Given = value(cast<Expr>(Operand));
      if (Whole.describe(cast<Expr>(Operand)->getType()).IsMutable)
        forget(Given);
    }
    return unknown(E->getType());
  case Stmt::CoawaitExprClass:
  case Stmt::CoyieldExprClass:
    emit(cast<CoroutineSuspendExpr>(E)->getOperand());
    return E->isGLValue() ? add(Opcode::Allocate) : unknown(E->getType());
  case Stmt::CXXThrowExprClass:
    lowerThrow();
    return add(Opcode::Unknown);
  case Stmt::InitListExprClass:
    if (const auto *List = cast<InitListExpr>(E);
        List->getNumInits() == 1 &&
        (E->isGLValue() || E->getType()->isScalarType()))
      return emit(List->getInit(0));
    [[fallthrough]];
  case Stmt::CXXParenListInitExprClass:
  case Stmt::CXXConstructExprClass:
  case Stmt::CXXTemporaryObjectExprClass:
    return E->isGLValue() ? add(Opcode::Unknown)
                          : load(address(E), E->getType());
  case Stmt::CXXNewExprClass:
    return lowerNew(*cast<CXXNewExpr>(E));
  case Stmt::CXXStdInitializerListExprClass:
    return lowerInitializerList(*cast<CXXStdInitializerListExpr>(E));
  case Stmt::LambdaExprClass:
    return lowerLambda(*cast<LambdaExpr>(E));
  default:
    break;
  }
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return lowerCast(*Cast);
  if (const auto *Called = dyn_cast<CallExpr>(E))
    return lowerCall(*Called);
  return lowerOpaque(E);
}

/// Literals, and what the engine does not follow.
Value FunctionLowering::lowerOpaque(const Expr *E) {
  if (const Value Folded = fold(E); Folded != NoValue)
    return Folded;
  if (!isa<UnaryExprOrTypeTraitExpr, CXXTypeidExpr, PseudoObjectExpr>(E))
    for (const Stmt *Child : E->children())
      statement(Child);
  return E->isGLValue() ? add(Opcode::Allocate) : unknown(E->getType());
}

Value FunctionLowering::lowerReference(const DeclRefExpr &Reference) {
  const ValueDecl *Named = Reference.getDecl();
  if (const auto Known = Variables.find(Named); Known != Variables.end()) {
    const Value Object = Known->second;
    return Named->getType()->isReferenceType() ? add(Opcode::Load, Object)
                                               : Object;
  }
  if (const auto *Part = dyn_cast<BindingDecl>(Named);
      Part && Part->getBinding())
    return emit(Part->getBinding());
  if (const auto *F = dyn_cast<FunctionDecl>(Named)) {
    bind(&Reference, F->getType());
    return functionAddress(*F);
  }
  if (const auto *Variable = dyn_cast<VarDecl>(Named))
    return lowerVariable(*Variable);
  return lowerOpaque(&Reference);
}

/// The address of a variable that is not the function's own.
Value FunctionLowering::lowerVariable(const VarDecl &Variable) {
  const QualType Ty = Variable.getType();
  if (const Expr *Init = Variable.getAnyInitializer();
      Init && Ty.isConstQualified() &&
      (Ty->isArithmeticType() || Ty->isEnumeralType()))
    if (const Value Folded = fold(Init); Folded != NoValue)
      return temporary(Folded);
  // An ordering, such as `std::strong_ordering::less`.
  if (Variable.isStaticDataMember() && Ty->isRecordType() &&
      AST.CompCategories.lookupInfoForType(Ty))
    return temporary(constant(llvm::StringSwitch<int64_t>(Variable.getName())
                                  .Case("less", -1)
                                  .Case("greater", 1)
                                  .Case("unordered", 2)
                                  .Default(0)));
  if (AST.getBaseElementType(Ty).isConstQualified() &&
      Variable.isFileVarDecl() && Whole.isProjects(Variable)) {
    Call Made;
    Made.Callee = initializerOf(Variable);
    return temporary(addCall(std::move(Made), Variable.getLocation()));
  }
  const Value Object =
      addNamed(Opcode::Global, std::to_string(Whole.idOf(Variable)));
  return Ty->isReferenceType() ? add(Opcode::Load, Object) : Object;
}

Value FunctionLowering::lowerMember(const MemberExpr &Member) {
  const Expr *Base = Member.getBase();
  const Value Object = Member.isArrow() ? value(Base) : address(Base);
  if (const auto *Variable = dyn_cast<VarDecl>(Member.getMemberDecl()))
    return lowerVariable(*Variable);
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field) {
    const Value Folded = fold(&Member);
    return Folded != NoValue ? Folded : add(Opcode::Unknown);
  }
  const Value Address = fieldAddress(Object, *Field);
  if (Field->getType()->isReferenceType())
    return add(Opcode::Load, Address);
  return Member.isGLValue() ? Address : load(Address, Member.getType());
}

Value FunctionLowering::fieldAddress(Value Object, const FieldDecl &Field) {
  const RecordDecl &Record = *Field.getParent();
  // std::array is its elements.
  if (Record.isInStdNamespace() && Field.getType()->isArrayType())
    return Object;
  const Value Address = addNamed(Opcode::Field, Whole.keyOf(Field), Object);
  // The members of a union share a key, which suits only numbers and pointers.
  if (Record.isUnion() && !Field.getType()->isScalarType()) {
    forget(Address);
    return add(Opcode::Allocate);
  }
  return Address;
}

Value FunctionLowering::lowerCast(const CastExpr &Cast) {
  const Expr *Operand = Cast.getSubExpr();
  const QualType Ty = Cast.getType();
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue: {
    if (Operand->getType().isConstQualified() &&
        isa<DeclRefExpr>(Operand->IgnoreParens()))
      if (const Value Folded = fold(&Cast); Folded != NoValue)
        return Folded;
    Value Loaded = add(Opcode::Load, emit(Operand));
    // A source may also be an array of sizes, such as a shape.
    const Expr *Read = Operand->IgnoreParens();
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Read))
      Read = Subscript->getBase()->IgnoreParenImpCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(Read);
        Member && Ty->isIntegerType() &&
        Whole.isSourceField(*Member->getMemberDecl()))
      Loaded = add(Opcode::Source, Loaded);
    return convert(Loaded, Ty);
  }
  case CK_ArrayToPointerDecay: {
    const Value Array = address(Operand);
    return add(Opcode::Element, Array, constant(0));
  }
  case CK_IntegralCast:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_IntegralToBoolean:
  case CK_FloatingToBoolean:
  case CK_PointerToBoolean:
  case CK_PointerToIntegral:
    return convertNumber(value(Operand), Operand->getType(), Ty);
  case CK_NullToPointer:
    emit(Operand);
    return constant(0);
  case CK_BitCast:
  case CK_LValueBitCast:
    if (Whole.readsAsOtherRecord(Cast)) {
      emit(Operand);
      return temporary(add(Opcode::Unknown));
    }
    [[fallthrough]];
  case CK_NoOp:
  case CK_ToVoid:
  case CK_BaseToDerived:
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_Dynamic:
  case CK_FloatingCast:
  case CK_IntegralToPointer:
  case CK_FunctionToPointerDecay:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
    if (Cast.isGLValue())
      return address(Operand);
    return Operand->getType()->isFunctionType() ? emit(Operand)
                                                : value(Operand);
  default:
    return lowerOpaque(&Cast);
  }
}

Value FunctionLowering::lowerConditional(const AbstractConditionalOperator &E) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(&E)) {
    const Value Common = emit(Short->getCommon());
    OpaqueValues[Short->getOpaqueValue()] = Common;
  }
  const Value Result = add(Opcode::Allocate);
  const Label Else = newLabel();
  const Label End = newLabel();
  jumpUnless(lowerTest(*E.getCond(), E), Else);
  store(Result, emit(E.getTrueExpr()));
  jump(End);
  place(Else);
  store(Result, emit(E.getFalseExpr()));
  place(End);
  return add(Opcode::Load, Result);
}

Value FunctionLowering::lowerStatementExpression(const StmtExpr &E) {
  const CompoundStmt &Block = *E.getSubStmt();
  for (const Stmt *S : Block.body()) {
    if (const auto *Last = dyn_cast<Expr>(S); Last && S == Block.body_back())
      return value(Last);
    statement(S);
  }
  return add(Opcode::Unknown);
}

} // namespace backend_tidy::flow
