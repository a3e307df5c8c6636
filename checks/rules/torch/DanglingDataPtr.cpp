// torch-dangling-data-ptr: a pointer into a tensor that dies before its use.
#include "checks/frontend/Syntax.h"
#include "checks/frontend/Types.h"
#include "checks/models/Traits.h"
#include "checks/rules/lifetime/Loans.h"

using namespace clang;
using namespace backend_tidy::lifetime;
using backend_tidy::model::calleeName;

namespace backend_tidy {

static bool isTensor(QualType Ty) {
  return model::hasTrait(model::className(Ty), model::Trait::TensorHandle);
}

static bool mayAllocate(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const std::string Name = Callee ? flow::qualifiedName(*Callee) : "";
  StringRef Base = Name;
  if (!Base.consume_front("at::") && !Base.consume_front("torch::"))
    return false;
  Base.consume_front("TensorBase::");
  Base.consume_front("Tensor::");
  Base.consume_front("new_");
  Base.consume_back("_like");
  return model::hasTrait(Base, model::Trait::MayAllocate);
}

static const Expr *sourceOf(const CallExpr &Call) {
  const auto *Method = dyn_cast<CXXMemberCallExpr>(&Call);
  const Expr *First = Method ? Method->getImplicitObjectArgument()
                      : Call.getNumArgs() != 0 ? Call.getArg(0)
                                               : nullptr;
  return First && isTensor(First->getType()) ? First : nullptr;
}

namespace {

class DataPointers final : public Borrowing {
public:
  explicit DataPointers(const FunctionDecl &F) : F(F) {}

  [[nodiscard]] Owner borrows(const Expr &E) const override {
    const auto *Call = dyn_cast<CXXMemberCallExpr>(&E);
    if (!Call || !calleeName(*Call).ends_with("data_ptr") ||
        !Call->getType()->isPointerType() || !sourceOf(*Call))
      return {};
    return soleOwner(sourceOf(*Call));
  }

  [[nodiscard]] bool carries(QualType Ty) const override {
    return Ty->isPointerType();
  }

  [[nodiscard]] SmallVector<const Expr *> uses(const Expr &E) const override {
    if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
        Unary && Unary->getOpcode() == UO_Deref)
      return {Unary->getSubExpr()};
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E))
      return {Element->getBase()};
    if (const auto *Call = dyn_cast<CallExpr>(&E))
      return to_vector_of<const Expr *>(Call->arguments());
    if (const auto *Built = dyn_cast<CXXConstructExpr>(&E))
      return to_vector_of<const Expr *>(Built->arguments());
    return {};
  }

  [[nodiscard]] std::string message(StringRef Whose) const override {
    return "this pointer outlives " + Whose.str() +
           ", which may be the only tensor that holds the memory; keep the "
           "tensor in a variable that lives as long as the pointer";
  }

private:
  /// The one tensor that keeps the memory of \p Tensor alive, if there is one.
  [[nodiscard]] Owner soleOwner(const Expr *Tensor) const {
    const Owner Holder = ownerOf(Tensor);
    const Expr *Value = Holder.Variable && isTensor(Holder.Variable->getType())
                            ? Holder.Variable->getInit()
                            : Tensor;
    if (Holder.Variable && (isa<ParmVarDecl>(Holder.Variable) || !Value ||
                            isShared(*Holder.Variable)))
      return {};
    const auto *Call = dyn_cast<CallExpr>(Value->IgnoreUnlessSpelledInSource());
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

  /// After a test of `t.is_contiguous()`, `t.contiguous()` is taken to be `t`,
  /// and likewise for the device and the type.
  [[nodiscard]] bool isKnownToReturnItself(const CallExpr &Call) const {
    const StringRef Name = calleeName(Call);
    const Decl *Source =
        sourceOf(Call)
            ? sourceOf(Call)->IgnoreParenImpCasts()->getReferencedDeclOfCallee()
            : nullptr;
    if (!Source)
      return false;
    const bool SetsType =
        (Name == "to" || Name == "toType") &&
        model::enumOf(Call.getArg(0)->getType()) &&
        model::enumOf(Call.getArg(0)->getType())->getName() == "ScalarType";
    return (Name == "contiguous" && isMadeContiguous(*Source)) ||
           model::findFirst<CXXMemberCallExpr>(
               F.getBody(), [&](const CXXMemberCallExpr &Test) {
                 const StringRef Asks = calleeName(Test);
                 return (SetsType ? Asks == "scalar_type" && isCompared(Test)
                                  : Asks == "is_" + Name.str()) &&
                        Test.getImplicitObjectArgument()
                                ->IgnoreParenImpCasts()
                                ->getReferencedDeclOfCallee() == Source;
               });
  }

  [[nodiscard]] bool isCompared(const Expr &Value) const {
    return model::findFirst<BinaryOperator>(
        F.getBody(), [&](const BinaryOperator &Test) {
          return Test.isEqualityOp() &&
                 Test.getLHS()->IgnoreParenImpCasts() == &Value;
        });
  }

  static bool isMadeContiguous(const Decl &Tensor) {
    const auto *Local = dyn_cast<VarDecl>(&Tensor);
    const auto *Made =
        Local && Local->hasInit() && !isa<ParmVarDecl>(Local)
            ? dyn_cast<CallExpr>(
                  Local->getInit()->IgnoreUnlessSpelledInSource())
            : nullptr;
    return Made && mayAllocate(*Made) &&
           model::hasTrait(calleeName(*Made), model::Trait::GivesContiguous);
  }

  /// Whether anything is done with \p Local that could keep its memory alive.
  [[nodiscard]] bool isShared(const VarDecl &Local) const {
    int Uses = 0;
    model::forEach<Expr>(F.getBody(), [&](const Expr &E) {
      if (const auto *Use = dyn_cast<DeclRefExpr>(&E))
        Uses += Use->getDecl() == &Local;
      const auto *Call = dyn_cast<CXXMemberCallExpr>(&E);
      if (Call && Call->getImplicitObjectArgument()
                          ->IgnoreParenImpCasts()
                          ->getReferencedDeclOfCallee() == &Local)
        Uses -=
            Call->getType()->isScalarType() ||
            model::hasTrait(calleeName(*Call), model::Trait::SharesNoMemory);
    });
    return Uses != 0;
  }

  const FunctionDecl &F;
};

} // namespace

void checkDanglingDataPtr(ASTRuleContext &Unit) {
  for (const FunctionDecl *F : Unit.functions())
    checkLoans(Unit, *F, DataPointers(*F));
}

} // namespace backend_tidy
