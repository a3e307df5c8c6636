// Lowers calls, and records which functions an indirect call can reach.
#include "checks/frontend/FunctionLowering.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace backend_tidy::flow {

bool isFunctionWrapper(QualType Ty) {
  const auto *Class = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
      Ty->getAsCXXRecordDecl());
  if (!Class || !Class->getName().contains("function") ||
      Class->getTemplateArgs().size() == 0)
    return false;
  const TemplateArgument &First = Class->getTemplateArgs()[0];
  return First.getKind() == TemplateArgument::Type &&
         First.getAsType()->isFunctionProtoType();
}

/// Looks through casts, `&`, `*` and wrapping in a `std::function`.
static const Expr *bareCallable(const Expr *E) {
  while (true) {
    const Expr *Inner = E->IgnoreImplicit()->IgnoreParenCasts();
    if (const auto *Unary = dyn_cast<UnaryOperator>(Inner);
        Unary &&
        (Unary->getOpcode() == UO_AddrOf || Unary->getOpcode() == UO_Deref))
      Inner = Unary->getSubExpr();
    else if (const auto *Wrapped = dyn_cast<CXXConstructExpr>(Inner);
             Wrapped && Wrapped->getNumArgs() == 1 &&
             isFunctionWrapper(Wrapped->getType()))
      Inner = Wrapped->getArg(0);
    else if (const auto *Converted = dyn_cast<CXXMemberCallExpr>(Inner);
             Converted && Converted->getType()->isFunctionPointerType() &&
             isa_and_present<CXXConversionDecl>(Converted->getMethodDecl()))
      Inner = Converted->getImplicitObjectArgument();
    if (Inner == E)
      return E;
    E = Inner;
  }
}

static const FunctionDecl *callOperatorOf(QualType Ty) {
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || !Class->isLambda())
    return nullptr;
  const FunctionTemplateDecl *Generic = Class->getDependentLambdaCallOperator();
  if (!Generic)
    return Class->getLambdaCallOperator();
  for (const FunctionDecl *Instance : Generic->specializations())
    if (Instance->hasBody())
      return Instance;
  return nullptr;
}

/// The call operators of a function object that are in use, its bases' too.
static void addCallOperators(const CXXRecordDecl *Class,
                             SmallVectorImpl<const FunctionDecl *> &Found) {
  if (!Class || !Class->hasDefinition())
    return;
  for (const NamedDecl *One : Class->lookup(
           Class->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call)))
    if (const auto *Generic = dyn_cast<FunctionTemplateDecl>(One))
      copy_if(Generic->specializations(), std::back_inserter(Found),
              [](const FunctionDecl *Instance) { return Instance->hasBody(); });
    else if (const auto *Plain = dyn_cast<FunctionDecl>(One))
      Found.push_back(Plain);
  for (const CXXBaseSpecifier &Base : Class->bases())
    addCallOperators(Base.getType()->getAsCXXRecordDecl(), Found);
}

/// The initializer, if \p E names a local variable that has one.
static const Expr *initialValueOf(const Expr *E) {
  E = bareCallable(E);
  const auto *Local =
      dyn_cast_if_present<VarDecl>(E->getReferencedDeclOfCallee());
  return Local && Local->isLocalVarDecl() && Local->hasInit()
             ? bareCallable(Local->getInit())
             : E;
}

const FunctionDecl *calleeIn(const Expr *Callable) {
  Callable = bareCallable(Callable);
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Callable))
    if (const auto *F = dyn_cast<FunctionDecl>(Reference->getDecl()))
      return F;
  return callOperatorOf(Callable->getType());
}

Value FunctionLowering::functionAddress(const FunctionDecl &F) {
  Whole.require(F);
  return addImmediate(Opcode::Function, static_cast<int64_t>(Whole.idOf(F)));
}

/// The slot of all pointers to one function type, or of all its wrappers.
SlotId FunctionLowering::slotOf(QualType Callable) const {
  if (Callable->isPointerType())
    Callable = Callable->getPointeeType();
  if (Callable->isFunctionProtoType())
    Callable = AST.getFunctionTypeWithExceptionSpec(Callable, EST_None);
  return llvm::xxh3_64bits(
             Callable.getCanonicalType().getUnqualifiedType().getAsString()) >>
         1;
}

/// Notes that \p Callable now has the type \p Ty, if that is a function type or
/// wraps one, and so can be reached through any pointer or wrapper like it.
void FunctionLowering::bind(const Expr *Callable, QualType Ty) {
  if ((!Ty->isFunctionType() && !isFunctionWrapper(Ty)) ||
      BoundToFields.contains(bareCallable(Callable)))
    return;
  if (const FunctionDecl *F = calleeIn(Callable))
    Out.Bindings.push_back({slotOf(Ty), Whole.idOf(*F),
                            Whole.isProjects(*F) ? "" : qualifiedName(*F)});
}

void FunctionLowering::bindToField(const Expr *Callable,
                                   const FieldDecl &Field) {
  const QualType Ty = Field.getType();
  if (!Ty->isFunctionPointerType() && !isFunctionWrapper(Ty))
    return;
  const Expr *Bare = bareCallable(Callable);
  if (const FunctionDecl *F = calleeIn(Bare)) {
    Out.Bindings.push_back({Whole.idOf(Field), Whole.idOf(*F)});
    BoundToFields.insert(Bare);
  } else if (const auto *Other = dyn_cast_if_present<FieldDecl>(
                 Bare->getReferencedDeclOfCallee())) {
    Out.SlotCopies.emplace_back(Whole.idOf(Field), Whole.idOf(*Other));
  } else if (isa<DeclRefExpr, CallExpr, ConditionalOperator>(Bare)) {
    Out.SlotCopies.emplace_back(Whole.idOf(Field), slotOf(Ty));
  }
}

void FunctionLowering::bindToField(const Expr *Callable, const Expr *Holder) {
  if (const auto *Member = dyn_cast<MemberExpr>(Holder->IgnoreParens()))
    if (const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl()))
      bindToField(Callable, *Field);
}

Value FunctionLowering::addCall(Call Made, SourceRange Where) {
  if (OnBehalfOf.isValid())
    Where = OnBehalfOf;
  Made.Where = Whole.Files.locate(Where.getBegin());
  Made.Extent = Whole.Files.span(Where);
  Made.InMacros = Whole.Files.commentedExpansions(Where.getBegin());
  Made.IsProbe = IsProbing;
  Made.Position =
      addImmediate(Opcode::Call, static_cast<int64_t>(Out.Calls.size()));
  return Out.Calls.emplace_back(std::move(Made)).Position;
}

void FunctionLowering::addMarker(StringRef Name, ArrayRef<Value> Arguments,
                                 SourceRange Where) {
  Call Made;
  Made.Callee = Whole.markerOf(Name, Arguments.size());
  Made.Arguments = Arguments;
  Made.IsInert = true;
  addCall(std::move(Made), Where);
}

/// Clang has made a call of the runtime from what stands between the chevrons.
Value FunctionLowering::lowerLaunch(const CUDAKernelCallExpr &E) {
  const size_t First = Out.Calls.size();
  emit(E.getConfig());
  if (Out.Calls.size() > First) {
    Call &Configures = Out.Calls.back();
    Configures.Where = Whole.Files.locate(E.getBeginLoc());
    Configures.Extent = Whole.Files.span(E.getSourceRange());
    Configures.InMacros = Whole.Files.commentedExpansions(E.getBeginLoc());
  }
  const FunctionDecl *Kernel = E.getDirectCallee();
  const Value Result =
      Kernel ? lowerDirectCall(E, *Kernel) : lowerPointerCall(E);
  if (Out.Code[Result].Code == Opcode::Call)
    Out.Calls.back().IsInert = true;
  return Result;
}

void FunctionLowering::callOn(Value Object, const FunctionDecl &F,
                              SourceRange Where) {
  Whole.require(F);
  Call Made;
  Made.Callee = Whole.signatureOf(F);
  Made.Arguments.push_back(Object);
  addCall(std::move(Made), Where);
}

/// Gives the callee a parameter for each of \p Arguments that it takes by
/// `...`.
void FunctionLowering::describeVariadic(Call &Made,
                                        ArrayRef<const Expr *> Arguments) {
  const size_t Named = Made.Callee->Parameters.size() - Made.Arguments.size();
  if (Arguments.size() <= Named)
    return;
  auto Extended = std::make_shared<Signature>(*Made.Callee);
  const bool HasFormat =
      llvm::any_of(Extended->Parameters, [](const Parameter &P) {
        return P.Type.Kind == Type::Pointer && P.Type.Name == "char";
      });
  for (const Expr *Argument : Arguments.drop_front(Named)) {
    Type Ty = Whole.describe(Argument->getType());
    // A format may print a pointer. It takes `&x` to read a value into x.
    Ty.IsMutable &=
        !HasFormat || isa<UnaryOperator>(Argument->IgnoreParenCasts());
    Extended->Parameters.push_back({"", std::move(Ty)});
  }
  Made.Callee = std::move(Extended);
}

void FunctionLowering::noteCallbacks(Call &Made, unsigned Index,
                                     const Expr &Argument) {
  const Signature &Callee = *Made.Callee;
  const QualType Ty = Argument.getType();
  SmallVector<const FunctionDecl *, 1> Handed{callOperatorOf(Ty)};
  // These are run by an algorithm, but only stored by anything else.
  if ((!Handed.front() || Callee.Name == "std::visit") &&
      StringRef(Callee.Name).starts_with("std::") &&
      (!Callee.HasObject || StringRef(Callee.Class).ends_with("thread"))) {
    Handed.clear();
    if (Ty->isFunctionPointerType() || Ty->isFunctionType())
      Handed.push_back(calleeIn(&Argument));
    else
      addCallOperators(Ty->getAsCXXRecordDecl(), Handed);
  }
  for (const FunctionDecl *F : Handed)
    if (F) {
      Whole.require(*F);
      Made.Callbacks.push_back({Index, Whole.idOf(*F)});
    }
  if (Whole.Words.exports(Callee.Name))
    if (const FunctionDecl *F = calleeIn(&Argument))
      Out.Bindings.push_back({ExportSlot, Whole.idOf(*F)});
}

void FunctionLowering::passArguments(Call &Made,
                                     ArrayRef<const Expr *> Arguments) {
  describeVariadic(Made, Arguments);
  const Signature &Callee = *Made.Callee;
  for (const Expr *Argument : Arguments) {
    const unsigned Index = Made.Arguments.size();
    const bool IsReference = Callee.Parameters[Index].Type.IsReference;
    Made.Arguments.push_back(IsReference ? address(Argument) : value(Argument));
    noteCallbacks(Made, Index, *Argument);
  }
  // C lets a call leave arguments out.
  while (Made.Arguments.size() < Callee.Parameters.size())
    Made.Arguments.push_back(add(Opcode::Unknown));
}

Value FunctionLowering::lowerCall(const CallExpr &E) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&E))
    return lowerLaunch(*Launch);
  const FunctionDecl *F = E.getDirectCallee();
  if (!F)
    return lowerPointerCall(E);
  if (const Value Builtin = lowerBuiltin(E, *F); Builtin != NoValue)
    return Builtin;
  // What is only computed for an error message is of no interest.
  if (F->isNoReturn() && (!Whole.isProjects(*F) || !F->isDefined())) {
    if (F->isExternC())
      add(Opcode::Stop);
    else
      lowerThrow();
    return add(Opcode::Unknown);
  }
  if (F->isConstexpr())
    if (const Value Folded = fold(&E); Folded != NoValue)
      return Folded;
  const Value Result = lowerDirectCall(E, *F);
  if (F->isNoReturn())
    lowerThrow();
  return E.isGLValue() ? Result : convert(Result, E.getType());
}

Value FunctionLowering::lowerBuiltin(const CallExpr &E, const FunctionDecl &F) {
  switch (F.getBuiltinID()) {
  case Builtin::BI__builtin_expect:
  case Builtin::BI__builtin_expect_with_probability:
  case Builtin::BI__builtin_addressof:
  case Builtin::BI__builtin_launder:
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BIas_const:
  case Builtin::BIforward:
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept:
    return emit(E.getArg(0));
  case Builtin::BI__builtin_assume:
    return add(Opcode::Assume, value(E.getArg(0)));
  default:
    return NoValue;
  }
}

Value FunctionLowering::lowerDirectCall(const CallExpr &E,
                                        const FunctionDecl &F) {
  Whole.require(F);
  Call Made;
  Made.Callee = Whole.signatureOf(F);
  ArrayRef<const Expr *> Arguments(E.getArgs(), E.getNumArgs());
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  const Expr *Object = nullptr;
  if (const auto *MemberCall = dyn_cast<CXXMemberCallExpr>(&E))
    Object = MemberCall->getImplicitObjectArgument();
  else if (Method && isa<CXXOperatorCallExpr>(E) &&
           !Method->isExplicitObjectMemberFunction())
    Object = std::exchange(Arguments, Arguments.drop_front()).front();

  if (Object && Made.Callee->HasObject) {
    const QualType Ty = Object->getType();
    const Value Receiver =
        Ty->isPointerType() ? value(Object) : address(Object);
    if (copiesValue(*Method)) {
      bindToField(Arguments.front(), Object);
      store(Receiver, value(Arguments.front()));
      return Receiver;
    }
    if (isa<CXXConversionDecl>(F) && Method->getParent()->isLambda()) {
      bind(Object, E.getType()->getPointeeType());
      return add(Opcode::Load, addNamed(Opcode::Field, TargetKey, Receiver));
    }
    Made.Arguments.push_back(Receiver);
    if (F.getOverloadedOperator() == OO_Equal) {
      bindToField(Arguments.front(), Object);
      bind(Arguments.front(), Ty);
    }
    if (isFunctionWrapper(Ty) && F.getOverloadedOperator() == OO_Call &&
        !Whole.isProjects(F)) {
      Made.Target =
          add(Opcode::Load, addNamed(Opcode::Field, TargetKey, Receiver));
      dispatchThrough(Made, *Object);
    }
    if (Made.Callee->Name == "std::_Bind::operator()")
      if (const auto *Bound = dyn_cast<CallExpr>(initialValueOf(Object));
          Bound && Bound->getNumArgs() != 0)
        if (const FunctionDecl *Target = calleeIn(Bound->getArg(0)))
          Made.Callbacks.push_back({0, Whole.idOf(*Target)});
    dispatchVirtually(Made, E, *Method);
  }

  const size_t First = Made.Arguments.size();
  passArguments(Made, Arguments);
  if (!Made.Callee->InProject && Whole.Words.constructs(Made.Callee->Name)) {
    const Value Built =
        constructForwarded(F, ArrayRef(Made.Arguments).drop_front(First),
                           {E.getExprLoc(), E.getEndLoc()});
    if (Built != NoValue) {
      Made.Arguments.resize(First);
      Made.Arguments.push_back(Built);
      Made.Callbacks.clear();
      Made.Constructed = true;
    }
  }
  if (!Made.Callee->InProject && Made.Callee->baseName() == "try_emplace" &&
      Method)
    constructMapped(Made, *Method, {E.getExprLoc(), E.getEndLoc()});
  return addCall(std::move(Made), {E.getExprLoc(), E.getEndLoc()});
}

void FunctionLowering::dispatchVirtually(Call &Made, const CallExpr &E,
                                         const CXXMethodDecl &Method) {
  const auto *Member = dyn_cast<MemberExpr>(E.getCallee()->IgnoreParens());
  if (!Method.isVirtual() || (Member && Member->hasQualifier()) ||
      Method.hasAttr<FinalAttr>() || Method.getParent()->isEffectivelyFinal())
    return;
  Made.Target = add(Opcode::Load, addNamed(Opcode::Field, virtualKey(Method),
                                           Made.Arguments.front()));
  Made.Slot = Made.Callee->Id;
  Made.IsAnyInSlot = true;
}

void FunctionLowering::dispatchThrough(Call &Made, const Expr &Holder) {
  const Expr *Kept = initialValueOf(&Holder);
  const Decl *Named = Kept->getReferencedDeclOfCallee();
  const auto *Field = dyn_cast_if_present<FieldDecl>(Named);
  const auto *Variable = dyn_cast_if_present<VarDecl>(Named);
  Made.Slot = Field ? Whole.idOf(*Field) : slotOf(Holder.getType());
  Made.IsAnyInSlot = Field || isa<ArraySubscriptExpr>(Kept) ||
                     (Variable && Variable->hasGlobalStorage());
}

/// The best name for what a pointer calls: its typedef, as in `PFN_vkFoo`; the
/// function in a `decltype(&foo)`; or the variable or field that holds it.
static std::string pointerName(const Expr &Pointer) {
  const Expr *Bare = Pointer.IgnoreParenImpCasts();
  if (const auto *Star = dyn_cast<UnaryOperator>(Bare))
    Bare = Star->getSubExpr()->IgnoreParenImpCasts();
  std::string Name;
  QualType Ty = Bare->getType();
  while (const auto *Alias = Ty->getAs<TypedefType>()) {
    Name = Alias->getDecl()->getNameAsString();
    Ty = Alias->desugar();
  }
  if (const auto *Of = Ty->getAs<DecltypeType>())
    if (const FunctionDecl *F = calleeIn(Of->getUnderlyingExpr()))
      return qualifiedName(*F);
  const auto *Holder =
      dyn_cast_if_present<NamedDecl>(Bare->getReferencedDeclOfCallee());
  return Name.empty() && Holder ? Holder->getNameAsString() : Name;
}

Value FunctionLowering::lowerPointerCall(const CallExpr &E) {
  const Expr &Pointer = *E.getCallee();
  const QualType FunctionType = Pointer.getType()->getPointeeType();
  if (!Pointer.getType()->isFunctionPointerType() ||
      !FunctionType->isFunctionProtoType())
    return lowerOpaque(&E);
  const auto &Prototype = *FunctionType->castAs<FunctionProtoType>();
  auto Callee = std::make_shared<Signature>(Whole.signatureOf(Prototype));
  Callee->Name = pointerName(Pointer);
  const auto *Alias = Pointer.getType()->getAs<TypedefType>();
  Callee->InProject = !Alias || Whole.isProjects(*Alias->getDecl());

  Call Made;
  Made.Callee = std::move(Callee);
  Made.Target = value(&Pointer);
  dispatchThrough(Made, Pointer);
  passArguments(Made, {E.getArgs(), E.getNumArgs()});
  const Value Result =
      addCall(std::move(Made), {E.getExprLoc(), E.getEndLoc()});
  if (Prototype.getNoReturnAttr())
    lowerThrow();
  return E.isGLValue() ? Result : convert(Result, E.getType());
}

} // namespace backend_tidy::flow
