// Lowers the creation of objects: initializers, constructors, closures.
#include "checks/frontend/FunctionLowering.h"
#include "checks/support/Budget.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace backend_tidy::flow {

/// Looks through what only wraps the construction of a prvalue.
static const Expr *skipWrappers(const Expr *E) {
  while (true) {
    const Expr *Inner = E->IgnoreParens();
    if (const auto *Full = dyn_cast<ExprWithCleanups>(Inner))
      Inner = Full->getSubExpr();
    else if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(Inner))
      Inner = Bound->getSubExpr();
    else if (const auto *Cast = dyn_cast<CastExpr>(Inner);
             Cast && Cast->getSubExpr()->isPRValue() &&
             (Cast->getCastKind() == CK_ConstructorConversion ||
              Cast->getCastKind() == CK_NoOp))
      Inner = Cast->getSubExpr();
    if (Inner == E)
      return E;
    E = Inner;
  }
}

void FunctionLowering::initialize(Value Object, const Expr *Init) {
  if (isUnresolved(*Init))
    return store(Object, value(Init));
  const QualType Ty = Init->getType();
  const bool IsTemporary =
      isa<CXXBindTemporaryExpr, CXXFunctionalCastExpr>(Init);
  if (!Ty->isScalarType())
    Init = skipWrappers(Init);
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(Init)) {
    construct(Object, *Construction);
    if (IsTemporary)
      finishMessage(Object, *Construction);
  } else if (const auto *List = dyn_cast<InitListExpr>(Init)) {
    if (List->getNumInits() == 1 &&
        (Ty->isScalarType() || List->isTransparent()))
      initialize(Object, List->getInit(0));
    else if (const FieldDecl *Active = List->getInitializedFieldInUnion();
             Active && List->getNumInits() == 1)
      initializeField(Object, *Active, List->getInit(0));
    else
      initializeAggregate(Object, Ty, List->inits(), List->getArrayFiller());
  } else if (const auto *List = dyn_cast<CXXParenListInitExpr>(Init)) {
    initializeAggregate(Object, Ty, List->getInitExprs(),
                        List->getArrayFiller());
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Init)) {
    Call Made;
    Made.Callee = Whole.signatureOf(*Inherited->getConstructor());
    Whole.require(*Inherited->getConstructor());
    for (size_t I = 0; I < Made.Callee->Parameters.size(); ++I)
      Made.Arguments.push_back(
          addImmediate(Opcode::Argument, static_cast<int64_t>(I)));
    addCall(std::move(Made), Inherited->getLocation());
  } else {
    store(Object, value(Init));
  }
}

void FunctionLowering::initializeAs(Value Object, QualType Ty,
                                    const Expr *Init) {
  if (Ty->isReferenceType())
    store(Object, address(Init));
  else if (isUnresolved(*Init))
    initializeUnresolved(Object, Ty, *Init);
  else
    initialize(Object, Init);
}

void FunctionLowering::initializeField(Value Object, const FieldDecl &Field,
                                       const Expr *Init) {
  const llvm::SaveAndRestore InObject(InitializedObject, Object);
  bindToField(Init, Field);
  initializeAs(fieldAddress(Object, Field), Field.getType(), Init);
}

void FunctionLowering::initializeAggregate(Value Object, QualType Ty,
                                           ArrayRef<const Expr *> Inits,
                                           const Expr *Filler) {
  const auto IsZero = [](const Expr *E) {
    return isa<ImplicitValueInitExpr>(E);
  };
  const RecordDecl *Record = Ty->getAsRecordDecl();
  const bool IsTable = !Record && Inits.size() > budget::MaxListedNumbers &&
                       Inits.front()->getType()->isArithmeticType();
  // What lies past the end of an array is no zero of the program's.
  const bool StartsAtZero =
      !IsTable && (Filler ? IsZero(Filler) : Record || Inits.empty());
  store(Object, StartsAtZero ? constant(0) : add(Opcode::Unknown));
  if (IsTable)
    return;
  if (!Record) {
    for (const auto [Index, Init] : enumerate(Inits))
      initialize(
          add(Opcode::Element, Object, constant(static_cast<int64_t>(Index))),
          Init);
    return;
  }
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record)) {
    const size_t Bases = std::min<size_t>(Class->getNumBases(), Inits.size());
    for (const Expr *Base : Inits.take_front(Bases))
      if (!Base->getType()->getAsCXXRecordDecl()->isEmpty())
        initialize(Object, Base);
    Inits = Inits.drop_front(Bases);
  }
  for (const FieldDecl *Field : Record->fields()) {
    if (Field->isUnnamedBitField() || Inits.empty())
      continue;
    if (const Expr *Init = std::exchange(Inits, Inits.drop_front()).front();
        Init && !IsZero(Init))
      initializeField(Object, *Field, Init);
  }
}

/// Whether a constructor or assignment just copies or moves the whole value.
bool FunctionLowering::copiesValue(const CXXMethodDecl &Method) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Method);
  const bool Copies = Constructor ? Constructor->isCopyOrMoveConstructor()
                                  : Method.isCopyAssignmentOperator() ||
                                        Method.isMoveAssignmentOperator();
  return Copies && (Method.isTrivial() || Method.isDefaulted() ||
                    !Whole.isProjects(Method));
}

void FunctionLowering::construct(Value Object, const CXXConstructExpr &E) {
  const CXXConstructorDecl &Constructor = *E.getConstructor();
  // A fatal log message, whose destructor aborts.
  if (isa<CXXTemporaryObjectExpr>(E) &&
      Constructor.getParent()->isAnyDestructorNoReturn()) {
    add(Opcode::Stop);
    return;
  }
  if (E.getType()->isArrayType()) {
    forget(Object);
    return;
  }
  if (E.isElidable() || copiesValue(Constructor)) {
    store(Object, value(E.getArg(0)));
    return;
  }
  if (E.requiresZeroInitialization() &&
      E.getConstructionKind() == CXXConstructionKind::Complete)
    store(Object, constant(0));
  if (Constructor.isTrivial())
    return;
  Whole.require(Constructor);
  if (E.getNumArgs() == 1)
    bind(E.getArg(0), E.getType());
  Call Made;
  Made.Callee = Whole.signatureOf(Constructor);
  Made.Arguments.push_back(Object);
  passArguments(Made, {E.getArgs(), E.getNumArgs()});
  addCall(std::move(Made), {E.getLocation(), E.getEndLoc()});
}

/// The macros of logging libraries write to a temporary, whose destructor stops
/// the program if a check has failed. What they write does not matter, so that
/// runs at once.
void FunctionLowering::finishMessage(Value Object, const CXXConstructExpr &E) {
  const CXXRecordDecl &Class = *E.getConstructor()->getParent();
  const CXXDestructorDecl *Destructor = Class.getDestructor();
  const auto Has = [&](DeclarationName Member) {
    return !Class.lookup(Member).empty();
  };
  if (!Destructor || !Destructor->isUserProvided())
    return;
  if (Class.getName().contains_insensitive("fatal")) {
    lowerThrow();
  } else if (Whole.isProjects(Class) &&
             (Has(AST.DeclarationNames.getCXXOperatorName(OO_LessLess)) ||
              (Has(&AST.Idents.get("stream")) &&
               Class.getName().contains_insensitive("log")))) {
    callOn(Object, *Destructor, {E.getLocation(), E.getEndLoc()});
  }
}

Value FunctionLowering::lowerNew(const CXXNewExpr &E) {
  const FunctionDecl *Allocator = E.getOperatorNew();
  const Value Object =
      Allocator && Allocator->isReservedGlobalPlacementOperator()
          ? value(E.getPlacementArg(0))
          : temporary(add(Opcode::Unknown));
  if (E.isArray())
    return add(Opcode::Element, Object, constant(0));
  if (E.hasInitializer())
    initialize(Object, E.getInitializer());
  return Object;
}

Value FunctionLowering::lowerInitializerList(
    const CXXStdInitializerListExpr &E) {
  const Value Array = address(E.getSubExpr());
  if (const auto *Ty = AST.getAsConstantArrayType(E.getSubExpr()->getType())) {
    const Value Length = constant(Ty->getSExtSize());
    store(addNamed(Opcode::Field, LengthKey, Array), Length);
  }
  return add(Opcode::Load, Array);
}

Value FunctionLowering::lowerLambda(const LambdaExpr &Lambda) {
  const Value Closure = temporary(constant(0));
  for (const auto &[Field, Init] :
       zip(Lambda.getLambdaClass()->fields(), Lambda.capture_inits()))
    if (Init)
      initializeAs(fieldAddress(Closure, *Field), Field->getType(), Init);
  if (const FunctionTemplateDecl *Generic = Lambda.getDependentCallOperator())
    Whole.collect(*Generic);
  if (const FunctionDecl *Body = calleeIn(&Lambda)) {
    const Value Address = functionAddress(*Body);
    store(addNamed(Opcode::Field, TargetKey, Closure), Address);
  }
  return add(Opcode::Load, Closure);
}

/// How many arguments a variadic template takes in its pack.
static std::optional<size_t> packSize(const FunctionDecl &F) {
  if (const TemplateArgumentList *Arguments = F.getTemplateSpecializationArgs())
    for (const TemplateArgument &Argument : Arguments->asArray())
      if (Argument.getKind() == TemplateArgument::Pack &&
          Argument.pack_size() <= F.getNumParams())
        return Argument.pack_size();
  return std::nullopt;
}

namespace {

/// The `new T(std::forward<Args>(args)...)` that a library's factory ends in.
/// Lowering that expression takes over Clang's choice of constructor, with its
/// conversions and default arguments.
class ForwardedNew {
public:
  ForwardedNew(const FunctionDecl &Factory, size_t Count) : Count(Count) {
    search(&Factory);
  }

  const CXXNewExpr *New = nullptr;
  ArrayRef<const ParmVarDecl *> Pack;

private:
  void search(const FunctionDecl *F) {
    const Stmt *Body = F ? F->getBody(F) : nullptr;
    if (!Body || New || !Seen.insert(F).second || packSize(*F) != Count)
      return;
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
      for (const CXXCtorInitializer *Initializer : Constructor->inits())
        search(Initializer->getInit(), *F);
    search(Body, *F);
  }

  void search(const Stmt *S, const FunctionDecl &In) {
    if (!S || New)
      return;
    if (const auto *Found = dyn_cast<CXXNewExpr>(S);
        Found && isTarget(*Found)) {
      New = Found;
      Pack = In.parameters().take_back(Count);
    } else if (const auto *Called = dyn_cast<CallExpr>(S)) {
      search(Called->getDirectCallee());
    } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(S)) {
      search(Construction->getConstructor());
    }
    for (const Stmt *Child : S->children())
      search(Child, In);
  }

  /// Tells the object from a control block, which takes an allocator too.
  [[nodiscard]] bool isTarget(const CXXNewExpr &Found) const {
    const CXXConstructExpr *Construction = Found.getConstructExpr();
    return !Construction ||
           count_if(Construction->arguments(), [](const Expr *E) {
             return !isa<CXXDefaultArgExpr>(E);
           }) == static_cast<ptrdiff_t>(Count);
  }

  size_t Count;
  llvm::DenseSet<const FunctionDecl *> Seen;
};

} // namespace

/// The one constructor of \p Class that takes \p Given with no conversion but
/// of integers, or null.
static const CXXConstructorDecl *
constructorTaking(const CXXRecordDecl &Class,
                  ArrayRef<const ParmVarDecl *> Given) {
  const auto Fits = [&](const ParmVarDecl *Declared, const ParmVarDecl *One) {
    const QualType Left = Declared->getType().getNonReferenceType();
    const QualType Right = One->getType().getNonReferenceType();
    return Class.getASTContext().hasSameUnqualifiedType(Left, Right) ||
           (Left->isIntegerType() && Right->isIntegerType());
  };
  return llvm::find_singleton<const CXXConstructorDecl>(
      Class.ctors(), [&](const CXXConstructorDecl *One, bool /*AllowRepeats*/) {
        return std::ranges::equal(One->parameters(), Given, Fits) ? One
                                                                  : nullptr;
      });
}

void FunctionLowering::constructMapped(Call &Made, const CXXMethodDecl &Emplace,
                                       SourceRange Where) {
  const auto *Map =
      dyn_cast<ClassTemplateSpecializationDecl>(Emplace.getParent());
  if (!Map || Map->getTemplateArgs().size() < 2 ||
      Map->getTemplateArgs()[1].getKind() != TemplateArgument::Type)
    return;
  const CXXRecordDecl *Class =
      Map->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl();
  const size_t Count = packSize(Emplace).value_or(0);
  const CXXConstructorDecl *Constructor =
      Class && Class->hasDefinition() && Count < Emplace.getNumParams() &&
              Whole.isProjects(*Class)
          ? constructorTaking(*Class, Emplace.parameters().take_back(Count))
          : nullptr;
  if (!Constructor || Constructor->isCopyOrMoveConstructor())
    return;
  Whole.require(*Constructor);
  Call Built;
  Built.Callee = Whole.signatureOf(*Constructor);
  const Value Object = temporary(add(Opcode::Unknown));
  Built.Arguments.push_back(Object);
  for (const auto [P, Address] : zip(Constructor->parameters(),
                                     ArrayRef(Made.Arguments).take_back(Count)))
    Built.Arguments.push_back(
        P->getType()->isReferenceType()
            ? Address
            : convert(add(Opcode::Load, Address), P->getType()));
  addCall(std::move(Built), Where);
  Made.Arguments.resize(Made.Arguments.size() - Count);
  Made.Arguments.push_back(Object);
  Made.Callbacks.clear();
  Made.Constructed = true;
}

/// Builds the object that \p Factory would, or returns NoValue.
Value FunctionLowering::constructForwarded(const FunctionDecl &Factory,
                                           ArrayRef<Value> Arguments,
                                           SourceRange Where) {
  if (packSize(Factory) != Arguments.size())
    return NoValue;
  const ForwardedNew Found(Factory, Arguments.size());
  if (!Found.New || !Found.New->hasInitializer())
    return NoValue;
  for (const auto &[P, Argument] : zip(Found.Pack, Arguments))
    Variables[P] = temporary(Argument);
  const llvm::SaveAndRestore InLibrary(OnBehalfOf, Where);
  const Value Object = temporary(add(Opcode::Unknown));
  initialize(Object, Found.New->getInitializer());
  return Object;
}

} // namespace backend_tidy::flow
