// vulkan-dangling-create-info: a Vulkan structure that points at something dead
// when it is used.
#include "checks/frontend/Syntax.h"
#include "checks/models/Traits.h"
#include "checks/rules/lifetime/Loans.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace backend_tidy::lifetime;
using backend_tidy::model::calleeName;

namespace backend_tidy {

/// Handles are no structures: they point to nothing of the caller's.
static bool isStructure(QualType Ty) {
  const RecordDecl *Record = Ty->getAsRecordDecl();
  if (!Record || !Record->getIdentifier())
    return false;
  const StringRef Name = Record->getName();
  if (Name.size() > 2 && Name.starts_with("Vk") && llvm::isUpper(Name[2]))
    return !Name.ends_with("_T");
  return Record->getDefinition() &&
         StringRef(flow::qualifiedName(*Record)).starts_with("vk::") &&
         (Name.starts_with("ArrayProxy") ||
          any_of(Record->fields(), [](const FieldDecl *Field) {
            return Field->getAccess() == AS_public &&
                   Field->getType()->isPointerType();
          }));
}

/// A structure, or an array or container of them.
static bool holdsStructures(QualType Ty) {
  if (const auto *List = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
          Ty->getAsCXXRecordDecl());
      List && (List->getName() == "initializer_list" || ownsElements(Ty)) &&
      List->getTemplateArgs()[0].getKind() == TemplateArgument::Type)
    Ty = List->getTemplateArgs()[0].getAsType();
  return isStructure(QualType(Ty->getBaseElementTypeUnsafe(), 0));
}

namespace {

class Pointers final : public Borrowing {
public:
  explicit Pointers(const FunctionDecl &F) : Moved(movedIn(F)) {}

  [[nodiscard]] Owner borrows(const Expr &E) const override {
    if (const auto *Address = dyn_cast<UnaryOperator>(&E);
        Address && Address->getOpcode() == UO_AddrOf)
      return ownerOf(Address->getSubExpr());
    if (const auto *Decay = dyn_cast<ImplicitCastExpr>(&E);
        Decay && Decay->getCastKind() == CK_ArrayToPointerDecay)
      return ownerOf(Decay->getSubExpr());
    if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&E);
        Call && model::hasTrait(calleeName(*Call), model::Trait::LendsMemory) &&
        (ownsElements(Call->getObjectType()) ||
         model::className(Call->getObjectType()) == "std::unique_ptr"))
      return unlessMoved(ownerOf(Call->getImplicitObjectArgument()));
    if (const auto *Proxy = dyn_cast<CXXConstructExpr>(&E);
        Proxy && Proxy->getNumArgs() == 1 &&
        !Proxy->getConstructor()->isCopyOrMoveConstructor() &&
        StringRef(model::className(E.getType())).starts_with("vk::ArrayProxy"))
      return ownerOf(Proxy->getArg(0));
    return {};
  }

  [[nodiscard]] bool carries(QualType Ty) const override {
    return Ty->isPointerType() || holdsStructures(Ty);
  }

  /// Whatever is only given a structure to read will hand it to Vulkan.
  [[nodiscard]] SmallVector<const Expr *> uses(const Expr &E) const override {
    SmallVector<const Expr *> Used;
    const auto *Call = dyn_cast<CallExpr>(&E);
    const auto *Built = dyn_cast<CXXConstructExpr>(&E);
    const auto *Method = dyn_cast<CXXMemberCallExpr>(&E);
    if (holdsStructures(E.getType()) ||
        (Method && holdsStructures(Method->getObjectType())) ||
        isa<CXXOperatorCallExpr>(E))
      return Used;
    for (const Expr *Argument :
         Call    ? ArrayRef(Call->getArgs(), Call->getNumArgs())
         : Built ? ArrayRef(Built->getArgs(), Built->getNumArgs())
                 : ArrayRef<const Expr *>())
      if (const QualType Ty = Argument->getType()->isPointerType()
                                  ? Argument->getType()->getPointeeType()
                                  : Argument->getType();
          holdsStructures(Ty) &&
          (Ty.isConstQualified() ||
           (Call && calleeName(*Call).starts_with("vk"))))
        Used.push_back(Argument);
    return Used;
  }

  /// Any other may be what fills the structure in.
  [[nodiscard]] bool isUsedBy(StringRef Callee) const override {
    return Callee.starts_with("vk");
  }

  [[nodiscard]] std::string message(StringRef Whose) const override {
    return "a Vulkan structure keeps this pointer into " + Whose.str() +
           ", which dies before the structure is used; declare it beside the "
           "structure";
  }

private:
  [[nodiscard]] Owner unlessMoved(Owner Found) const {
    return Moved.contains(Found.Variable) ? Owner() : Found;
  }

  llvm::DenseSet<const Decl *> Moved;
};

} // namespace

void checkDanglingCreateInfo(ASTRuleContext &Unit) {
  for (const FunctionDecl *F : Unit.functions()) {
    if (!model::findFirst<Expr>(F->getBody(), [](const Expr &E) {
          return !E.getType().isNull() && isStructure(E.getType());
        }))
      continue;
    checkLoans(Unit, *F, Pointers(*F));
  }
}

} // namespace backend_tidy
