#include "checks/rules/torch/Overrides.h"

#include "checks/frontend/Syntax.h"
#include "checks/frontend/Types.h"
#include "checks/models/Traits.h"
#include "checks/support/Budget.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace backend_tidy {

static const Stmt *bodyOf(flow::Lowering &Lowered, const FunctionDecl &F) {
  const FunctionDecl *Defined = Lowered.definitionOf(F);
  return Defined ? Defined->getBody() : nullptr;
}

static bool throws(flow::Lowering &Lowered, const Stmt *S,
                   const ASTContext &AST, unsigned Depth) {
  if (const auto *Return = dyn_cast_if_present<ReturnStmt>(S))
    S = Return->getRetValue();
  if (!S || Depth > budget::MaxOverrideDepth)
    return false;
  if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    for (const Stmt *One : Block->body()) {
      if (throws(Lowered, One, AST, Depth))
        return true;
      if (model::findFirst<ReturnStmt>(
              One, [](const auto &) { return true; }, /*EntersLambdas=*/false))
        break;
    }
    return false;
  }
  if (const auto *Once = dyn_cast<DoStmt>(S))
    return throws(Lowered, Once->getBody(), AST, Depth);
  if (const auto *If = dyn_cast<IfStmt>(S)) {
    bool Holds = false;
    return If->getCond() && !If->getCond()->isValueDependent() &&
           If->getCond()->EvaluateAsBooleanCondition(Holds, AST) &&
           throws(Lowered, Holds ? If->getThen() : If->getElse(), AST, Depth);
  }
  if (const auto *E = dyn_cast<Expr>(S))
    S = E->IgnoreImplicit()->IgnoreParens();
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return isa<CXXThrowExpr>(S) ||
         (Callee &&
          (Callee->isNoReturn() ||
           throws(Lowered, bodyOf(Lowered, *Callee), AST, Depth + 1)));
}

bool onlyThrows(flow::Lowering &Lowered, const FunctionDecl &F) {
  return throws(Lowered, F.getBody(), F.getASTContext(), 0);
}

static bool isPassedOn(flow::Lowering &Lowered, const Stmt *S,
                       const ParmVarDecl &P, unsigned Depth);

static bool isPassedOn(flow::Lowering &Lowered, const FunctionDecl &F,
                       unsigned Index, unsigned Depth) {
  const FunctionDecl *Defined = Lowered.definitionOf(F);
  return !Defined || Depth > budget::MaxOverrideDepth ||
         Index >= Defined->getNumParams() ||
         !Lowered.droppedIn(*Defined).empty() ||
         isPassedOn(Lowered, Defined->getBody(), *Defined->getParamDecl(Index),
                    Depth);
}

static bool isPassedOn(flow::Lowering &Lowered, const Stmt *S,
                       const ParmVarDecl &P, unsigned Depth) {
  const auto Is = [&](const Expr *E) {
    E = E->IgnoreUnlessSpelledInSource();
    if (const auto *Moved = dyn_cast<CallExpr>(E);
        Moved &&
        model::hasTrait(model::calleeName(*Moved), model::Trait::Forwards) &&
        Moved->getNumArgs() == 1)
      E = Moved->getArg(0);
    return E->getReferencedDeclOfCallee() == &P;
  };
  if (!S)
    return false;
  if (const auto *Use = dyn_cast<DeclRefExpr>(S))
    return Use->getDecl() == &P;
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(S);
      Cast && Cast->getType()->isVoidType() && Is(Cast->getSubExpr()))
    return false;
  if (const auto *Asked = dyn_cast<CXXMemberCallExpr>(S);
      Asked && Asked->getType()->isBooleanType() &&
      Is(Asked->getImplicitObjectArgument()))
    return false;
  const auto *Call = dyn_cast<CallExpr>(S);
  if (!Call || !Call->getDirectCallee() || isa<CXXOperatorCallExpr>(Call) ||
      Is(Call))
    return any_of(S->children(), [&](const Stmt *Child) {
      return isPassedOn(Lowered, Child, P, Depth);
    });
  for (const auto [Index, Argument] : enumerate(Call->arguments()))
    if (Is(Argument) ? Call->getDirectCallee()->isInStdNamespace() ||
                           isPassedOn(Lowered, *Call->getDirectCallee(), Index,
                                      Depth + 1)
                     : isPassedOn(Lowered, Argument, P, Depth))
      return true;
  return isPassedOn(Lowered, Call->getCallee(), P, Depth);
}

bool isPassedOn(flow::Lowering &Lowered, const FunctionDecl &F,
                unsigned Index) {
  return isPassedOn(Lowered, F, Index, 0);
}

/// The TensorImpl that \p Ty is, points to or owns; else null.
static const CXXRecordDecl *implIn(QualType Ty) {
  if (model::isIndirect(Ty))
    Ty = Ty->getPointeeType();
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  if (const auto *Owner =
          dyn_cast_if_present<ClassTemplateSpecializationDecl>(Class);
      Owner && Owner->getName() == "intrusive_ptr")
    Class = Owner->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl();
  return Class && model::isTensorImpl(*Class) ? Class : nullptr;
}

Reach::Reach(flow::Lowering &Lowered, const CXXMethodDecl &Start)
    : Lowered(Lowered) {
  enter(Start);
}

bool Reach::involves(const CXXRecordDecl &Class) const {
  return Built.contains(Class.getCanonicalDecl()) ||
         any_of(Class.methods(), [&](const CXXMethodDecl *Own) {
           return any_of(Own->overridden_methods(),
                         [&](const CXXMethodDecl *Hook) {
                           return Entered.contains(Hook->getCanonicalDecl()) &&
                                  Lowered.isProjects(*Hook);
                         });
         });
}

void Reach::enter(const FunctionDecl &Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const bool IsHandedOne =
      (Method && model::isTensorImpl(*Method->getParent())) ||
      any_of(Callee.parameters(),
             [](const ParmVarDecl *P) { return implIn(P->getType()); });
  // make_intrusive and its kin lead to the constructor.
  const bool MayBuild =
      Callee.isTemplateInstantiation() && implIn(Callee.getReturnType());
  if ((!IsHandedOne && !MayBuild) ||
      !Entered.insert(Callee.getCanonicalDecl()).second)
    return;
  const FunctionDecl *Defined = Lowered.definitionOf(Callee);
  if (!Defined) {
    IsWhole &= !Lowered.isProjects(Callee) || Callee.isImplicit() ||
               Callee.isPureVirtual();
    return;
  }
  IsWhole &= Lowered.droppedIn(*Defined).empty();
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Defined)) {
    Built.insert(Constructor->getParent()->getCanonicalDecl());
    for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
      visit(Initializer->getInit());
      if (Initializer->isMemberInitializer() && Initializer->isWritten() &&
          model::findFirst<Expr>(Initializer->getInit(), [](const Expr &E) {
            const auto *Use = dyn_cast<DeclRefExpr>(&E);
            return isa<CXXThisExpr>(E) ||
                   (Use && isa<ParmVarDecl>(Use->getDecl()));
          }))
        Fields.insert(Initializer->getMember());
    }
  }
  visit(Defined->getBody());
}

/// Whether \p S names a TensorImpl or its class, other than to use a field.
static bool exposesImpl(const Stmt *S) {
  const auto *E = dyn_cast_if_present<Expr>(S);
  if (const auto *Member = dyn_cast_if_present<MemberExpr>(S);
      !S || (Member && isa<FieldDecl>(Member->getMemberDecl())))
    return false;
  if (const auto *Overloads = dyn_cast<OverloadExpr>(S);
      Overloads &&
      (isa<UnresolvedMemberExpr>(S) ||
       any_of(Overloads->template_arguments(), [](const auto &One) {
         return One.getArgument().getKind() == TemplateArgument::Type &&
                implIn(One.getArgument().getAsType());
       })))
    return true;
  return (E && !E->getType().isNull() && implIn(E->getType())) ||
         any_of(S->children(), exposesImpl);
}

void Reach::visit(const Stmt *S) {
  model::forEach<Expr>(S, [&](const Expr &E) {
    IsWhole &= !flow::isUnresolved(E) || !exposesImpl(&E);
    if (const auto *Member = dyn_cast<MemberExpr>(&E);
        Member && isa<FieldDecl>(Member->getMemberDecl()))
      Fields.insert(cast<FieldDecl>(Member->getMemberDecl()));
    else if (const auto *Call = dyn_cast<CallExpr>(&E);
             Call && Call->getDirectCallee())
      enter(*Call->getDirectCallee());
    else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&E))
      enter(*Construction->getConstructor());
  });
}

} // namespace backend_tidy
