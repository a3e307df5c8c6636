#include "checks/rules/lifetime/TensorOwners.h"

#include "checks/frontend/Syntax.h"
#include "checks/frontend/Types.h"
#include "checks/models/Traits.h"
#include "checks/support/Budget.h"

using namespace clang;
using backend_tidy::model::calleeName;
using backend_tidy::model::Trait;

namespace backend_tidy::lifetime {

bool isTensor(QualType Ty) {
  return model::hasTrait(model::className(Ty), Trait::TensorHandle);
}

static const Decl *variableIn(const Expr *E) {
  return E->IgnoreParenImpCasts()->getReferencedDeclOfCallee();
}

const Expr *tensorBehind(const Expr &E) {
  const auto *Call = dyn_cast<CXXMemberCallExpr>(&E);
  if (!Call || !Call->getType()->isPointerType())
    return nullptr;
  if (isTensor(Call->getObjectType()))
    return calleeName(*Call).ends_with("data_ptr")
               ? Call->getImplicitObjectArgument()
               : nullptr;
  if (!model::hasTrait(calleeName(*Call), Trait::GivesData) &&
      calleeName(*Call) != "get")
    return nullptr;
  while (Call && model::hasTrait(model::className(Call->getObjectType()),
                                 Trait::StorageHandle))
    Call = dyn_cast<CXXMemberCallExpr>(
        Call->getImplicitObjectArgument()->IgnoreParenImpCasts());
  return Call && calleeName(*Call) == "storage" &&
                 isTensor(Call->getObjectType())
             ? Call->getImplicitObjectArgument()
             : nullptr;
}

static bool mayAllocate(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const std::string Name = Callee ? flow::qualifiedName(*Callee) : "";
  auto [Scope, Base] = StringRef(Name).rsplit("::");
  if (!model::hasTrait(Scope, Trait::OperatorScope) &&
      !model::hasTrait(Scope, Trait::TensorHandle))
    return false;
  Base.consume_front("new_");
  Base.consume_back("_symint");
  Base.consume_back("_like");
  return model::hasTrait(Base, Trait::MayAllocate);
}

/// Whether \p E is a tensor that shares no memory with its operands.
static bool alwaysAllocates(const Expr *E) {
  const auto *Call = dyn_cast<CallExpr>(E->IgnoreUnlessSpelledInSource());
  return Call && mayAllocate(*Call) &&
         !model::hasTrait(calleeName(*Call), Trait::MayReturnItself);
}

static const Expr *sourceOf(const CallExpr &Call) {
  const auto *Method = dyn_cast<CXXMemberCallExpr>(&Call);
  const Expr *First = Method ? Method->getImplicitObjectArgument()
                      : Call.getNumArgs() != 0 ? Call.getArg(0)
                                               : nullptr;
  return First && isTensor(First->getType()) ? First : nullptr;
}

bool TensorOwners::isProjectsAllocator(const Expr &Value) const {
  if (const auto Call = flow::asUnresolvedCall(Value, Unit.AST))
    return llvm::any_of(Unit.Configured.Allocators, [&](const auto &Pattern) {
      // Its scope is not known.
      return Pattern.text().ends_with("::" + Call->Name) ||
             Pattern.matches(Call->Name);
    });
  const auto *Call = dyn_cast<CallExpr>(&Value);
  return Call && Call->getDirectCallee() &&
         matchesAny(Unit.Configured.Allocators,
                    flow::qualifiedName(*Call->getDirectCallee()));
}

Owner TensorOwners::soleOwner(const Expr *Tensor) const {
  const Owner Holder = ownerOf(Tensor);
  const Expr *Value = Holder.Variable && isTensor(Holder.Variable->getType())
                          ? Holder.Variable->getInit()
                          : Tensor;
  if (Holder.Variable && (isa<ParmVarDecl>(Holder.Variable) || !Value ||
                          isShared(*Holder.Variable)))
    return {};
  Value = Value->IgnoreUnlessSpelledInSource();
  if (isProjectsAllocator(*Value))
    return Holder;
  const auto *Call = dyn_cast<CallExpr>(Value);
  if (!Call || !Call->getDirectCallee())
    return {};
  if (mayAllocate(*Call))
    return isKnownToReturnItself(*Call) ? Owner() : Holder;
  // A view, or the result of an in-place operator, holds its base's memory.
  const Owner Base =
      isa<CXXMemberCallExpr, CXXOperatorCallExpr>(Call) && sourceOf(*Call)
          ? soleOwner(sourceOf(*Call))
          : Owner();
  return Base.Temporary && Holder ? Holder : Base;
}

static bool isMadeContiguous(const Decl &Tensor) {
  const auto *Local = dyn_cast<VarDecl>(&Tensor);
  const auto *Made =
      Local && Local->hasInit() && !isa<ParmVarDecl>(Local)
          ? dyn_cast<CallExpr>(Local->getInit()->IgnoreUnlessSpelledInSource())
          : nullptr;
  return Made && mayAllocate(*Made) &&
         model::hasTrait(calleeName(*Made), Trait::GivesContiguous);
}

/// Whether \p F, or a helper that it hands \p Tensor to, calls its \p Method. A
/// result that is no Boolean must be compared.
static bool tests(const FunctionDecl &F, const Decl &Tensor, StringRef Method,
                  unsigned Depth = 0) {
  const auto IsAsked = [&](const Expr *E) {
    const auto *Call = dyn_cast<CXXMemberCallExpr>(E->IgnoreParenImpCasts());
    return Call && calleeName(*Call) == Method &&
           variableIn(Call->getImplicitObjectArgument()) == &Tensor;
  };
  return model::findFirst<Expr>(F.getBody(), [&](const Expr &E) {
    if (const auto *Test = dyn_cast<BinaryOperator>(&E))
      return Test->isEqualityOp() && IsAsked(Test->getLHS());
    const auto *Call = dyn_cast<CallExpr>(&E);
    if (!Call || !Call->getDirectCallee())
      return false;
    if (IsAsked(Call))
      return Call->getType()->isBooleanType();
    const FunctionDecl *Helper = Call->getDirectCallee()->getDefinition();
    return Helper && Depth < budget::MaxHelperDepth &&
           !isa<CXXOperatorCallExpr>(Call) &&
           any_of(
               zip(Helper->parameters(), Call->arguments()),
               [&](const auto &Passed) {
                 const auto &[P, Argument] = Passed;
                 return variableIn(Argument->IgnoreUnlessSpelledInSource()) ==
                            &Tensor &&
                        tests(*Helper, *P, Method, Depth + 1);
               });
  });
}

/// After a test of `t.is_contiguous()`, `t.contiguous()` is taken to be `t`,
/// and likewise for the device and the type.
bool TensorOwners::isKnownToReturnItself(const CallExpr &Call) const {
  const StringRef Name = calleeName(Call);
  const Decl *Source = sourceOf(Call) ? variableIn(sourceOf(Call)) : nullptr;
  if (!Source)
    return false;
  const EnumDecl *Target = Call.getNumArgs() != 0
                               ? model::enumOf(Call.getArg(0)->getType())
                               : nullptr;
  const bool SetsType = (Name == "to" || Name == "toType") && Target &&
                        Target->getName() == "ScalarType";
  return (Name == "contiguous" && isMadeContiguous(*Source)) ||
         tests(F, *Source, SetsType ? "scalar_type" : "is_" + Name.str());
}

/// The operands of \p Call whose memory it hands to no other tensor.
static SmallVector<const Expr *> unsharedBy(const CallExpr &Call) {
  if (const Expr *Tensor = tensorBehind(Call))
    return {Tensor};
  if (const auto *Set = dyn_cast<CXXOperatorCallExpr>(&Call);
      Set && Set->getOperator() == OO_Equal && alwaysAllocates(Set->getArg(1)))
    return {Set->getArg(0)};
  SmallVector<const Expr *> Operands;
  if (alwaysAllocates(&Call))
    append_range(Operands, Call.arguments());
  if (const auto *Method = dyn_cast<CXXMemberCallExpr>(&Call);
      Method && (Call.getType()->isScalarType() || alwaysAllocates(&Call) ||
                 model::hasTrait(calleeName(Call), Trait::SharesNoMemory)))
    Operands.push_back(Method->getImplicitObjectArgument());
  return Operands;
}

/// Whether anything is done with \p Local that could keep its memory alive.
bool TensorOwners::isShared(const VarDecl &Local) const {
  llvm::SmallPtrSet<const Expr *, 8> Harmless;
  model::forEach<CallExpr>(F.getBody(), [&](const CallExpr &Call) {
    for (const Expr *Operand : unsharedBy(Call))
      Harmless.insert(Operand->IgnoreParenImpCasts());
  });
  return model::findFirst<DeclRefExpr>(
      F.getBody(), [&](const DeclRefExpr &Use) {
        return Use.getDecl() == &Local && !Harmless.contains(&Use);
      });
}

} // namespace backend_tidy::lifetime
