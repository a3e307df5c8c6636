#include "checks/rules/torch/ShallowCopy.h"

#include "checks/frontend/Syntax.h"
#include "checks/models/Traits.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;
using backend_tidy::model::calleeName;

namespace backend_tidy {

constexpr llvm::StringLiteral MethodName = "shallow_copy_and_detach";

static StringRef nameOf(DeclarationName Name) {
  return Name.isIdentifier() && Name.getAsIdentifierInfo()
             ? Name.getAsIdentifierInfo()->getName()
             : "";
}

static bool isTensorImpl(const CXXRecordDecl *Class) {
  if (!Class || !Class->hasDefinition())
    return false;
  const std::string Name = flow::qualifiedName(*Class);
  return model::hasTrait(Name, model::Trait::TensorImpl) ||
         any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
           return isTensorImpl(Base.getType()->getAsCXXRecordDecl());
         });
}

/// The object as it is written: a smart pointer, and not what its `->` gives.
static const Expr *writtenObject(const Expr *Base) {
  Base = Base->IgnoreImplicit();
  if (const auto *Arrow = dyn_cast<CXXOperatorCallExpr>(Base);
      Arrow && Arrow->getOperator() == OO_Arrow)
    return Arrow->getArg(0)->IgnoreImplicit();
  return Base;
}

static std::optional<ShallowCopy>
asShallowCopy(const Expr &Call, const Expr *Callee,
              ArrayRef<const Expr *> Arguments) {
  ShallowCopy Copy{&Call, {}, nullptr, true, true, {}};
  Callee = Callee->IgnoreParens();
  if (const auto *Member = dyn_cast<MemberExpr>(Callee)) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Member->getMemberDecl());
    if (!Method || nameOf(Method->getDeclName()) != MethodName ||
        !isTensorImpl(Method->getParent()))
      return std::nullopt;
    Copy.Name = Member->getMemberLoc();
    Copy.Object =
        Member->isImplicitAccess() ? nullptr : writtenObject(Member->getBase());
    Copy.IsArrow = Member->isArrow();
    Copy.TakesCounter = Method->getNumParams() != 0;
  } else if (const auto *Overloads = dyn_cast<UnresolvedMemberExpr>(Callee)) {
    if (nameOf(Overloads->getMemberName()) != MethodName ||
        !isTensorImpl(Overloads->getNamingClass()))
      return std::nullopt;
    Copy.Name = Overloads->getMemberLoc();
    Copy.Object = Overloads->isImplicitAccess()
                      ? nullptr
                      : writtenObject(Overloads->getBase());
    Copy.IsArrow = Overloads->isArrow();
  } else {
    return std::nullopt;
  }
  append_range(Copy.Arguments,
               Arguments.take_until(llvm::IsaPred<CXXDefaultArgExpr>));
  return Copy;
}

SmallVector<ShallowCopy, 0> findShallowCopies(const FunctionDecl &F) {
  SmallVector<ShallowCopy, 0> Copies;
  const auto Visit = [&](const Expr &E) {
    std::optional<ShallowCopy> Copy;
    if (const auto *Call = dyn_cast<CallExpr>(&E))
      Copy = asShallowCopy(E, Call->getCallee(),
                           {Call->getArgs(), Call->getNumArgs()});
    else if (const auto *Rejected = dyn_cast<RecoveryExpr>(&E);
             Rejected && !Rejected->subExpressions().empty())
      Copy = asShallowCopy(E, Rejected->subExpressions().front(),
                           Rejected->subExpressions().drop_front());
    if (Copy)
      Copies.push_back(std::move(*Copy));
  };
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      model::forEach<Expr>(Initializer->getInit(), Visit,
                           /*EntersLambdas=*/false);
  model::forEach<Expr>(F.getBody(), Visit, /*EntersLambdas=*/false);
  return Copies;
}

/// Looks through what gives the same TensorImpl in another form.
static const Expr *bareHandle(const Expr *E) {
  while (true) {
    const Expr *Inner = E->IgnoreImplicit()->IgnoreParenCasts();
    if (const auto *Built = dyn_cast<CXXConstructExpr>(Inner);
        Built && Built->getNumArgs() == 1)
      Inner = Built->getArg(0);
    else if (const auto *Star = dyn_cast<UnaryOperator>(Inner);
             Star && Star->getOpcode() == UO_Deref)
      Inner = Star->getSubExpr();
    else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Inner);
             Call &&
             (calleeName(*Call) == "get" ||
              model::hasTrait(calleeName(*Call), model::Trait::GivesImpl)))
      Inner = Call->getImplicitObjectArgument();
    else if (const auto *Call = dyn_cast<CallExpr>(Inner);
             Call && Call->getNumArgs() == 1 &&
             (isa<CXXOperatorCallExpr>(Call) || Call->isCallToStdMove() ||
              calleeName(*Call).ends_with("_pointer_cast")))
      Inner = Call->getArg(0);
    if (Inner == E)
      return E;
    E = Inner;
  }
}

static const ValueDecl *holderIn(const Expr *E) {
  E = bareHandle(E);
  if (const auto *Member = dyn_cast<MemberExpr>(E);
      Member && isa<CXXThisExpr>(Member->getBase()->IgnoreImpCasts()))
    return Member->getMemberDecl();
  const auto *Reference = dyn_cast<DeclRefExpr>(E);
  return Reference ? Reference->getDecl() : nullptr;
}

/// The variable that \p S initializes or assigns, and the value it gets.
static std::pair<const ValueDecl *, const Expr *> assignmentIn(const Stmt *S) {
  if (const auto *Declaration = dyn_cast<DeclStmt>(S);
      Declaration && Declaration->isSingleDecl())
    if (const auto *Variable = dyn_cast<VarDecl>(Declaration->getSingleDecl());
        Variable && Variable->hasInit())
      return {Variable, Variable->getInit()};
  if (const auto *E = dyn_cast<Expr>(S))
    if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(E->IgnoreImplicit());
        Call && Call->getOperator() == OO_Equal)
      return {holderIn(Call->getArg(0)), Call->getArg(1)};
  return {};
}

static bool mentions(const Stmt *S, ArrayRef<const ValueDecl *> Holders) {
  return model::findFirst<Expr>(S, [&](const Expr &E) {
           return isa<DeclRefExpr, MemberExpr>(E) &&
                  is_contained(Holders, holderIn(&E));
         }) != nullptr;
}

/// The call that \p S is, if it is made on one of \p Holders.
static const CallExpr *callOn(const Stmt *S,
                              ArrayRef<const ValueDecl *> Holders) {
  const auto *E = dyn_cast<Expr>(S);
  const auto *Call = E ? dyn_cast<CallExpr>(E->IgnoreImplicit()) : nullptr;
  if (!Call || isa<CXXOperatorCallExpr>(Call))
    return nullptr;
  const Expr *Object = Call->getNumArgs() == 0 ? nullptr : Call->getArg(0);
  if (const auto *Method = dyn_cast<CXXMemberCallExpr>(Call))
    Object = Method->getImplicitObjectArgument();
  return Object && is_contained(Holders, holderIn(Object)) ? Call : nullptr;
}

static bool mayReshape(const Stmt *S, ArrayRef<const ValueDecl *> Holders) {
  return model::findFirst<CallExpr>(S, [&](const CallExpr &Call) {
           const auto *Method =
               dyn_cast_if_present<CXXMethodDecl>(Call.getDirectCallee());
           if (!Method || Method->isStatic())
             return any_of(Call.arguments(), [&](const Expr *E) {
               return is_contained(Holders, holderIn(E));
             });
           return callOn(&Call, Holders) &&
                  model::hasTrait(calleeName(Call),
                                  model::Trait::ChangesMetadata);
         }) != nullptr;
}

static bool mayLeave(const Stmt *S) {
  return model::findFirst<Stmt>(
             S,
             [](const Stmt &Part) {
               return isa<ReturnStmt, GotoStmt, LabelStmt, SwitchCase,
                          BreakStmt, ContinueStmt>(Part);
             },
             /*EntersLambdas=*/false) != nullptr;
}

/// An override may hand its own parameters to the setters.
static bool isOwnParameter(const Expr *Value, const FunctionDecl &In) {
  return nameOf(In.getDeclName()).starts_with(MethodName) &&
         model::findFirst<DeclRefExpr>(Value, [](const DeclRefExpr &E) {
           return isa<ParmVarDecl>(E.getDecl());
         });
}

static SmallVector<Patch, 2> findPatches(ArrayRef<const Stmt *> Following,
                                         const ValueDecl *Holder,
                                         const FunctionDecl &In) {
  SmallVector<Patch, 2> Patches;
  SmallVector<const ValueDecl *> Holders{Holder};
  bool IsAdjacent = true;
  bool NeedsChanges = false;
  for (const Stmt *S : Following) {
    const CallExpr *Call = callOn(S, Holders);
    const StringRef Name = Call ? calleeName(*Call) : "";
    const bool SetsFlag = Name == "set_allow_tensor_metadata_change";
    if ((Name == "set_version_counter" || (SetsFlag && !NeedsChanges)) &&
        Call->getNumArgs() != 0) {
      const Expr *Value = Call->getArg(Call->getNumArgs() - 1);
      const unsigned Argument = SetsFlag ? 1 : 0;
      if (!isOwnParameter(Value, In) && none_of(Patches, [&](const Patch &P) {
            return P.Argument == Argument;
          }))
        Patches.push_back(
            {Call, Value, Argument, IsAdjacent && !mentions(Value, Holders)});
      continue;
    }
    IsAdjacent = false;
    const auto [Assigned, Value] = assignmentIn(S);
    if (mayLeave(S) || (Assigned && is_contained(Holders, Assigned)))
      break;
    if (Assigned && is_contained(Holders, holderIn(Value)))
      Holders.push_back(Assigned);
    // A copy that is reshaped and then locked needs both values of the flag.
    NeedsChanges |= mayReshape(S, Holders);
  }
  stable_sort(Patches, [](const Patch &A, const Patch &B) {
    return A.Argument < B.Argument;
  });
  return Patches;
}

SmallVector<Patch, 2> findPatches(const ShallowCopy &Copy,
                                  const FunctionDecl &In) {
  SmallVector<Patch, 2> Patches;
  model::forEach<CompoundStmt>(In.getBody(), [&](const CompoundStmt &Block) {
    const ArrayRef<const Stmt *> Statements(Block.body_begin(),
                                            Block.body_end());
    for (const auto [Index, S] : enumerate(Statements))
      if (const auto [Holder, Value] = assignmentIn(S);
          Holder && bareHandle(Value) == Copy.Call)
        Patches = findPatches(Statements.drop_front(Index + 1), Holder, In);
  });
  return Patches;
}

} // namespace backend_tidy
