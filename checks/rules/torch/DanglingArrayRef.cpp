// torch-dangling-array-ref: an ArrayRef whose elements die before its use.
#include "checks/frontend/Syntax.h"
#include "checks/models/Traits.h"
#include "checks/rules/lifetime/Loans.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace backend_tidy::lifetime;
using backend_tidy::model::calleeName;

namespace backend_tidy {

/// An optional one too.
static bool isView(QualType Ty) {
  if (const auto *Optional =
          dyn_cast_if_present<ClassTemplateSpecializationDecl>(
              Ty.getNonReferenceType()->getAsRecordDecl());
      Optional && Optional->getName() == "optional")
    return isView(Optional->getTemplateArgs()[0].getAsType());
  const RecordDecl *Class = Ty.getNonReferenceType()->getAsRecordDecl();
  return Class && Class->getIdentifier() &&
         Class->getName().ends_with("ArrayRef") &&
         StringRef(flow::qualifiedName(*Class)).starts_with("c10::");
}

namespace {

class Views final : public Borrowing {
public:
  explicit Views(const FunctionDecl &F) : Moved(movedIn(F)) {}

  [[nodiscard]] Owner borrows(const Expr &E) const override {
    if (!isa<CXXConstructExpr, CXXMemberCallExpr>(E) || !isView(E.getType()))
      return {};
    if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&E))
      return Call->getMethodDecl() && model::hasTrait(calleeName(*Call),
                                                      model::Trait::LendsShape)
                 ? ownerOfShape(Call->getImplicitObjectArgument())
                 : Owner();
    const auto &Built = cast<CXXConstructExpr>(E);
    if (Built.getNumArgs() == 0 || isView(Built.getArg(0)->getType()))
      return {};
    const Expr *First = Built.getArg(0);
    if (First->getType()->isPointerType()) {
      const Expr *List = listBehind(First);
      return List ? ownerOfElements(List) : Owner();
    }
    if (const auto *Braces =
            dyn_cast<CXXStdInitializerListExpr>(First->IgnoreImplicit()))
      return {nullptr, Braces};
    // A single element is viewed where it lies, too.
    return ownsElements(First->getType()) ||
                   First->getType()->isArithmeticType()
               ? ownerOfElements(First)
               : Owner();
  }

  [[nodiscard]] bool carries(QualType Ty) const override { return isView(Ty); }

  [[nodiscard]] SmallVector<const Expr *> uses(const Expr &E) const override {
    if (const auto *Built = dyn_cast<CXXConstructExpr>(&E);
        Built && !isView(E.getType()))
      return to_vector_of<const Expr *>(Built->arguments());
    const auto *Call = dyn_cast<CallExpr>(&E);
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&E);
    // The length is in the view itself.
    if (!Call || (Operator && Operator->getOperator() == OO_Equal) ||
        Call->isCallToStdMove() ||
        isa_and_present<CXXConversionDecl>(Call->getCalleeDecl()) ||
        (Call->getNumArgs() == 0 &&
         model::hasTrait(calleeName(*Call), model::Trait::ReadsNoElement)))
      return {};
    auto Used = to_vector_of<const Expr *>(Call->arguments());
    if (const auto *Method = dyn_cast<CXXMemberCallExpr>(Call))
      Used.push_back(Method->getImplicitObjectArgument());
    return Used;
  }

  [[nodiscard]] std::string message(StringRef Whose) const override {
    return "this ArrayRef outlives " + Whose.str() +
           ", which holds its elements; keep them in a std::vector or "
           "DimVector that lives as long";
  }

private:
  /// A small vector or an array keeps them inside itself, even if it is moved.
  [[nodiscard]] Owner ownerOfElements(const Expr *List) const {
    const Owner Found = ownerOf(List);
    return Moved.contains(Found.Variable) &&
                   model::isClass(List->getType(), "std::vector")
               ? Owner()
               : Found;
  }

  /// A tensor's shape lies in its own TensorImpl, even if it is a view. What a
  /// function of the project returns, something else may hold too.
  static Owner ownerOfShape(const Expr *Tensor) {
    const Owner Holder = ownerOf(Tensor);
    const auto *Call =
        dyn_cast<CallExpr>(Tensor->IgnoreUnlessSpelledInSource());
    if (!Holder.Temporary || !Call || !Call->getDirectCallee())
      return {};
    const std::string Name = flow::qualifiedName(*Call->getDirectCallee());
    const bool IsOperator = StringRef(Name).starts_with("at::Tensor::") ||
                            (StringRef(Name).starts_with("at::") &&
                             StringRef(Name).count("::") == 1);
    return IsOperator && calleeName(*Call) != "grad" ? Holder : Owner();
  }

  llvm::DenseSet<const Decl *> Moved;
};

} // namespace

void checkDanglingArrayRef(ASTRuleContext &Unit) {
  for (const FunctionDecl *F : Unit.functions())
    checkLoans(Unit, *F, Views(*F));
}

} // namespace backend_tidy
