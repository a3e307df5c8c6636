#include "checks/rules/lifetime/Owners.h"

#include "checks/frontend/Syntax.h"
#include "checks/models/Traits.h"

using namespace clang;
using backend_tidy::model::calleeName;

namespace backend_tidy::lifetime {

bool ownsElements(QualType Ty) {
  return Ty->isArrayType() ||
         model::hasTrait(model::className(Ty), model::Trait::OwnsElements);
}

const Expr *listBehind(const Expr *Pointer) {
  const Expr *List = Pointer->IgnoreParenImpCasts();
  if (const auto *Data = dyn_cast<CXXMemberCallExpr>(List);
      Data && calleeName(*Data) == "data")
    List = Data->getImplicitObjectArgument();
  return ownsElements(List->getType()) ? List : nullptr;
}

/// The object that \p E is a field or element of, or null.
static const Expr *wholeOf(const Expr *E) {
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->isArrow() ||
                   Member->getMemberDecl()->getType()->isReferenceType()
               ? nullptr
               : Member->getBase();
  const Expr *List = nullptr;
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    List = Element->getBase()->IgnoreParenImpCasts();
  else if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
           Operator && Operator->getOperator() == OO_Subscript)
    List = Operator->getArg(0);
  else if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E);
           Call &&
           model::hasTrait(calleeName(*Call), model::Trait::GivesElement))
    List = Call->getImplicitObjectArgument();
  return List && ownsElements(List->getType()) ? List : nullptr;
}

/// What a range-based loop goes through, if \p Element refers into that.
static const Expr *rangeOf(const VarDecl &Element) {
  const Expr *E = Element.getInit();
  // It is `*__begin`, which is `__range.begin()`.
  for (int Step = 0; Step < 2 && E; ++Step) {
    const auto *Use = model::findFirst<DeclRefExpr>(
        E, [](const DeclRefExpr &R) { return isa<VarDecl>(R.getDecl()); });
    E = Use && Step == 0 ? cast<VarDecl>(Use->getDecl())->getInit() : Use;
  }
  return E && ownsElements(E->getType()) ? E : nullptr;
}

/// With \p TakesOutputs, a reference parameter counts as a local.
static Owner ownerOf(const Expr *E, bool TakesOutputs) {
  while (E) {
    E = E->IgnoreParens();
    if (const auto *Made = dyn_cast<MaterializeTemporaryExpr>(E)) {
      const auto *Extending =
          dyn_cast_if_present<VarDecl>(Made->getExtendingDecl());
      if (Made->getStorageDuration() == SD_FullExpression)
        return {nullptr, Made};
      return {Made->getStorageDuration() == SD_Automatic ? Extending : nullptr};
    }
    if (const auto *Use = dyn_cast<DeclRefExpr>(E)) {
      const auto *Local = dyn_cast<VarDecl>(Use->getDecl());
      if (!Local || !Local->hasLocalStorage() ||
          Use->refersToEnclosingVariableOrCapture())
        return {};
      if (!Local->getType()->isReferenceType() ||
          (TakesOutputs && isa<ParmVarDecl>(Local)))
        return {Local};
      if (isa<ParmVarDecl>(Local))
        return {};
      E = Local->isCXXForRangeDecl() ? rangeOf(*Local) : Local->getInit();
    } else if (const auto *Whole = dyn_cast<FullExpr>(E)) {
      E = Whole->getSubExpr();
    } else if (const auto *Cast = dyn_cast<CastExpr>(E);
               Cast && Cast->getSubExpr()->isGLValue() && Cast->isGLValue()) {
      E = Cast->getSubExpr();
    } else {
      E = wholeOf(E);
    }
  }
  return {};
}

Owner ownerOf(const Expr *E) { return ownerOf(E, /*TakesOutputs=*/false); }

const VarDecl *holderOf(const Expr *E) {
  return ownerOf(E, /*TakesOutputs=*/true).Variable;
}

llvm::DenseSet<const Decl *> movedIn(const FunctionDecl &F) {
  llvm::DenseSet<const Decl *> Moved;
  model::forEach<CallExpr>(F.getBody(), [&](const CallExpr &Call) {
    if (Call.isCallToStdMove() ||
        model::hasTrait(calleeName(Call), model::Trait::HandsOver))
      model::forEach<DeclRefExpr>(
          &Call, [&](const DeclRefExpr &E) { Moved.insert(E.getDecl()); });
  });
  return Moved;
}

} // namespace backend_tidy::lifetime
