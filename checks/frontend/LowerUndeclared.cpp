// Lowers the code that errors have left. What is undeclared is opaque: it may
// be a guard of what it is handed, and may write what it can reach.
#include "checks/frontend/FunctionLowering.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace backend_tidy::flow {

/// Whether \p E has a value that the engine can follow as it stands.
static bool isPlain(const Expr &E) {
  return !isUnresolved(E) && !E.getType().isNull() &&
         !isa<InitListExpr, DesignatedInitExpr>(E) &&
         !E.getType()->isPlaceholderType();
}

/// The operands of \p E, with braces and parentheses around lists taken away.
static void collectOperands(const Expr &E, SmallVectorImpl<const Expr *> &Out) {
  for (const Stmt *Child : E.children())
    if (const auto *Operand = dyn_cast_if_present<Expr>(Child);
        isa_and_present<InitListExpr, DesignatedInitExpr, ParenListExpr>(
            Operand))
      collectOperands(*Operand, Out);
    else if (Operand)
      Out.push_back(Operand);
}

Value FunctionLowering::lowerUnresolved(const Expr &E) {
  Out.UsesUndeclared = true;
  const Value Result = computeUnresolved(E);
  return E.isGLValue() ? temporary(Result) : Result;
}

Value FunctionLowering::computeUnresolved(const Expr &E) {
  if (const std::optional<UnresolvedCall> Called = asUnresolvedCall(E, AST))
    return lowerUnresolvedCall(*Called, E);
  SmallVector<const Expr *> Operands;
  collectOperands(E, Operands);
  OverloadedOperatorKind Operator = OO_None;
  if (const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(&E)) {
    Operator = Overloaded->getOperator();
    Operands.erase(Operands.begin());
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(&E)) {
    Operator = BinaryOperator::getOverloadedOperator(Binary->getOpcode());
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(&E)) {
    Operator = UnaryOperator::getOverloadedOperator(Unary->getOpcode());
  }

  // The tests beside an undeclared one still guard.
  if (isa<ParenExpr, FullExpr>(E) && Operands.size() == 1)
    return valueAs(*Operands.front(), {});
  if (isa<CastExpr>(E) && E.getType()->isBooleanType() && Operands.size() == 1)
    return valueAs(*Operands.front(), AST.BoolTy);
  if (Operator == OO_Exclaim && Operands.size() == 1)
    return isZero(valueAs(*Operands.front(), AST.BoolTy));
  if ((Operator == OO_AmpAmp || Operator == OO_PipePipe) &&
      Operands.size() == 2)
    return lowerLogical(Operator == OO_PipePipe, *Operands[0], *Operands[1]);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return lowerUnresolvedChoice(*Choice);
  if (Operator == OO_Equal && Operands.size() == 2 && isPlain(*Operands[0]) &&
      Operands[0]->isGLValue()) {
    const Value Assigned = valueAs(*Operands[1], Operands[0]->getType());
    store(emit(Operands[0]), Assigned);
    return Assigned;
  }

  const bool IsConversion = Operands.size() == 1 &&
                            Operands[0]->getSourceRange() == E.getSourceRange();
  const bool OnlyReads =
      Operands.empty() || IsConversion ||
      isa<CastExpr, UnaryExprOrTypeTraitExpr>(E) ||
      (Operator != OO_None && Operator != OO_Call && Operator != OO_Subscript &&
       !CXXOperatorCallExpr::isAssignmentOp(Operator) &&
       Operator != OO_PlusPlus && Operator != OO_MinusMinus &&
       Operator != OO_GreaterGreater);
  if (const auto *Built = dyn_cast<CXXUnresolvedConstructExpr>(&E))
    noteUnresolvedConstructor(Built->getTypeAsWritten());
  else if (const auto *New = dyn_cast<CXXNewExpr>(&E))
    noteUnresolvedConstructor(New->getAllocatedType());
  return OnlyReads
             ? undeclaredFrom(Operands)
             : callUndeclared(Operands, /*IsOnThis=*/false, E.getSourceRange());
}

void FunctionLowering::noteUnresolvedConstructor(QualType Ty) {
  if (const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
      Class && Class->getIdentifier() && Whole.isProjects(*Class))
    Whole.noteMentions(Mention{Class->getName().str()}, Out.Where);
}

Value FunctionLowering::lowerUnresolvedChoice(const ConditionalOperator &E) {
  const Value Result = add(Opcode::Allocate);
  const Label Else = newLabel();
  const Label End = newLabel();
  jumpUnless(valueAs(*E.getCond(), AST.BoolTy), Else);
  store(Result, undeclaredFrom(E.getTrueExpr()));
  jump(End);
  place(Else);
  store(Result, undeclaredFrom(E.getFalseExpr()));
  place(End);
  return add(Opcode::Load, Result);
}

Value FunctionLowering::undeclaredFrom(ArrayRef<const Expr *> Operands) {
  Value Result = add(Opcode::Undeclared);
  for (const Expr *Operand : Operands)
    if (isPlain(*Operand) || isUnresolved(*Operand)) {
      const Value Given = value(Operand);
      Result = add(Opcode::Undeclared, Result, Given);
    } else if (isa<InitListExpr, DesignatedInitExpr>(Operand)) {
      SmallVector<const Expr *> Parts;
      collectOperands(*Operand, Parts);
      const Value Given = undeclaredFrom(Parts);
      Result = add(Opcode::Undeclared, Result, Given);
    }
  return Result;
}

Value FunctionLowering::valueAs(const Expr &E, QualType Ty) {
  if (!Ty.isNull() && isa<InitListExpr>(E)) {
    const Value Object = add(Opcode::Allocate);
    initializeUnresolved(Object, Ty, E);
    return add(Opcode::Load, Object);
  }
  if (isUnresolved(E))
    return value(&E);
  if (!isPlain(E))
    return undeclaredFrom(&E);
  const QualType From = E.getType();
  if (Ty.isNull() || AST.hasSameUnqualifiedType(From, Ty))
    return value(&E);
  if (From->isArrayType() && Ty->isPointerType()) {
    const Value Array = address(&E);
    return add(Opcode::Element, Array, constant(0));
  }
  if (From->isScalarType() && Ty->isScalarType())
    return convertNumber(value(&E), From, Ty);
  return undeclaredFrom(&E);
}

void FunctionLowering::initializeUnresolved(Value Object, QualType Ty,
                                            const Expr &Init) {
  Out.UsesUndeclared = true;
  const auto *List = dyn_cast<InitListExpr>(&Init);
  const RecordDecl *Record = Ty->getAsRecordDecl();
  const auto *Class = dyn_cast_if_present<CXXRecordDecl>(Record);
  if (!List || !Record || !Record->getDefinition() || Record->isUnion() ||
      (Class && (!Class->isAggregate() || Class->getNumBases() != 0))) {
    SmallVector<const Expr *> Operands;
    collectOperands(Init, Operands);
    if (Record)
      noteUnresolvedConstructor(Ty);
    store(Object, List ? callUndeclared(Operands, /*IsOnThis=*/false,
                                        Init.getSourceRange())
                       : value(&Init));
    return;
  }
  // Clang has not matched the list with the fields. Those that it leaves out
  // are not known to be zero, as braces may be left out too.
  store(Object, add(Opcode::Unknown));
  auto Field = Record->field_begin();
  for (const Expr *Given : List->inits()) {
    if (const auto *Named = dyn_cast<DesignatedInitExpr>(Given)) {
      const auto &First = Named->designators().front();
      Field = llvm::find_if(Record->fields(), [&](const FieldDecl *One) {
        return Named->size() == 1 && First.isFieldDesignator() &&
               One->getIdentifier() == First.getFieldName();
      });
      Given = Named->getInit();
    }
    if (Field == Record->field_end()) {
      undeclaredFrom(Given);
      continue;
    }
    const QualType Held = Field->getType();
    const Value Stored = valueAs(*Given, Held);
    store(fieldAddress(Object, **Field), Stored);
    const bool IsMatched =
        Held->isScalarType() || isa<InitListExpr>(Given) ||
        (isPlain(*Given) && AST.hasSameUnqualifiedType(Given->getType(), Held));
    Field = IsMatched ? std::next(Field) : Record->field_end();
  }
}

Value FunctionLowering::lowerUnresolvedCall(const UnresolvedCall &Called,
                                            const Expr &E) {
  const ArrayRef<const FunctionDecl *> Candidates = Called.Candidates;
  const FunctionDecl *Only = Candidates.size() == 1 ? Candidates[0] : nullptr;
  if (Only && Only->getBuiltinID() == Builtin::BI__builtin_expect)
    return valueAs(*Called.Arguments.front(), AST.BoolTy);
  if (!Candidates.empty() && all_of(Candidates, [](const FunctionDecl *F) {
        return F->isNoReturn();
      })) {
    lowerThrow();
    return add(Opcode::Unknown);
  }
  if (Only)
    if (const Value Result = callDeclared(*Only, Called, E); Result != NoValue)
      return Result;
  if (Candidates.empty() && !Called.Arguments.empty() &&
      Whole.Words.isGuardMacro(Called.Name)) {
    // One that is used for its answer gives the test instead.
    const Value Holds = valueAs(*Called.Arguments.front(), AST.BoolTy);
    if (&E == CurrentStatement)
      add(Opcode::Assume, Holds);
    return Holds;
  }

  if (Whole.Words.isDeviceGuard(Called.Name))
    store(addNamed(Opcode::Global, DeviceGuardKey), constant(1));
  if (Whole.Words.isSink(Candidates.empty() ? Called.Name
                                            : qualifiedName(*Candidates[0])))
    noteLoss(E.getSourceRange(), IncompleteReason::UndeclaredCode,
             "this call of '" + Called.Name + "'");
  else if (Candidates.empty() || any_of(Candidates, [&](const FunctionDecl *F) {
             return Whole.isProjects(*F);
           }))
    Whole.noteMentions(Mention{Called.Name, Called.Qualifier, Called.IsMember},
                       Out.Where);
  SmallVector<const Expr *> Operands(Called.Arguments);
  if (Called.Object)
    Operands.push_back(Called.Object);
  return callUndeclared(Operands, Called.IsOnThis, E.getSourceRange());
}

/// An undeclared argument costs only itself, if one function can be meant.
/// Returns NoValue, having done nothing, for a call that this does not suit.
Value FunctionLowering::callDeclared(const FunctionDecl &F,
                                     const UnresolvedCall &Called,
                                     const Expr &E) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  const bool HasObject = Method && Method->isImplicitObjectMemberFunction();
  if (F.isTemplated() || F.isInvalidDecl() || F.isVariadic() ||
      (Method && Method->isVirtual()) ||
      (HasObject &&
       (Called.Object ? !isPlain(*Called.Object) : Self == NoValue)))
    return NoValue;
  Whole.require(F);
  Call Made;
  Made.Callee = Whole.signatureOf(F);
  if (HasObject && Called.Object)
    Made.Arguments.push_back(Called.Object->getType()->isPointerType()
                                 ? value(Called.Object)
                                 : address(Called.Object));
  else if (HasObject)
    Made.Arguments.push_back(Self);
  for (const auto [Index, P] : enumerate(F.parameters())) {
    const Expr *Given =
        Index < Called.Arguments.size() ? Called.Arguments[Index] : nullptr;
    const QualType Ty = P->getType().getNonReferenceType();
    const bool IsReference = P->getType()->isReferenceType();
    if (IsReference && Given && isPlain(*Given) &&
        (AST.hasSameUnqualifiedType(Given->getType(), Ty) ||
         (Given->isGLValue() && !Ty.isConstQualified()))) {
      Made.Arguments.push_back(address(Given));
      continue;
    }
    const Value Passed = Given ? valueAs(*Given, Ty) : unknown(Ty);
    Made.Arguments.push_back(IsReference ? temporary(Passed) : Passed);
  }
  const Value Result =
      addCall(std::move(Made), {E.getBeginLoc(), E.getEndLoc()});
  return F.getReturnType()->isReferenceType() ? add(Opcode::Load, Result)
                                              : Result;
}

static std::shared_ptr<Signature> undeclaredCallee() {
  auto Made = std::make_shared<Signature>();
  Made->InProject = Made->IsUndeclared = true;
  return Made;
}

Value FunctionLowering::callUndeclared(ArrayRef<const Expr *> Operands,
                                       bool IsOnThis, SourceRange Where) {
  const std::shared_ptr<Signature> Callee = undeclaredCallee();
  Call Made;
  const auto Pass = [&](Value Argument, Type Ty) {
    Made.Arguments.push_back(Argument);
    Callee->Parameters.push_back({"", std::move(Ty)});
  };
  for (const Expr *Operand : Operands) {
    if (!isPlain(*Operand)) {
      Pass(undeclaredFrom(Operand), {});
      continue;
    }
    const QualType Ty = Operand->getType();
    if (const FunctionDecl *Handed = calleeIn(Operand);
        Handed && Ty->isRecordType())
      Made.Callbacks.push_back(
          {static_cast<unsigned>(Made.Arguments.size()), Whole.idOf(*Handed)});
    if (Operand->isGLValue() && !Ty->isFunctionType() &&
        !(Ty->isPointerType() && Ty.isConstQualified()))
      Pass(address(Operand), Whole.describe(AST.getLValueReferenceType(Ty)));
    else
      Pass(Ty->isFunctionType() ? emit(Operand) : value(Operand),
           Whole.describe(Ty));
  }
  if (IsOnThis && Self != NoValue)
    Pass(Self, {.Kind = Type::Pointer, .IsMutable = true});
  Made.Callee = Callee;
  return addCall(std::move(Made), Where);
}

void FunctionLowering::lowerDroppedBefore(SourceLocation Anchor) {
  for (const DroppedCode &One : Dropped) {
    if (One.Anchor != Anchor || !DroppedLowered.insert(&One).second)
      continue;
    Out.UsesUndeclared = true;
    // It is handed each variable that it names. A name may be a field's.
    std::map<Value, QualType> Named;
    for (const auto &[Variable, Object] : Variables)
      if (Variable->getIdentifier() && One.mentions(Variable->getName()))
        Named.emplace(Object, Variable->getType());
    const std::shared_ptr<Signature> Callee = undeclaredCallee();
    Call Made;
    for (const auto &[Object, Ty] : Named) {
      Made.Arguments.push_back(Ty->isReferenceType() ? add(Opcode::Load, Object)
                                                     : Object);
      Callee->Parameters.push_back(
          {"", Whole.describe(
                   AST.getLValueReferenceType(Ty.getNonReferenceType()))});
    }
    if (Self != NoValue) {
      Made.Arguments.push_back(Self);
      Callee->Parameters.push_back(
          {"", {.Kind = Type::Pointer, .IsMutable = true}});
    }
    Made.Callee = Callee;
    addCall(std::move(Made), One.Range);
  }
}

void FunctionLowering::noteLoss(SourceRange Range, IncompleteReason Kind,
                                const Twine &What) {
  Whole.noteLoss(Range, Kind, Out.name(), Out.Where, What);
}

} // namespace backend_tidy::flow
