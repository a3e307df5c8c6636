// torch-dangling-data-ptr: a pointer into a tensor that dies before its use, or
// a tensor over memory that does.
#include "checks/frontend/Syntax.h"
#include "checks/models/Traits.h"
#include "checks/rules/lifetime/Loans.h"
#include "checks/rules/lifetime/TensorOwners.h"

using namespace clang;
using namespace backend_tidy::lifetime;
using backend_tidy::model::calleeName;

namespace backend_tidy {

/// A pointer, or an array or a plain structure with one in it.
static bool holdsPointer(QualType Ty) {
  const Type *Element = Ty->getBaseElementTypeUnsafe();
  const CXXRecordDecl *Record = Element->getAsCXXRecordDecl();
  return Element->isPointerType() ||
         (Record && Record->hasDefinition() && Record->isAggregate() &&
          any_of(Record->fields(), [](const FieldDecl *Field) {
            return holdsPointer(Field->getType());
          }));
}

/// The arguments of \p E, unless it only assigns or moves them.
static SmallVector<const Expr *> argumentsOf(const Expr &E) {
  const auto *Call = dyn_cast<CallExpr>(&E);
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&E);
  if (Call && !Call->isCallToStdMove() &&
      (!Operator || Operator->getOperator() != OO_Equal))
    return to_vector_of<const Expr *>(Call->arguments());
  if (const auto *Built = dyn_cast<CXXConstructExpr>(&E);
      Built && !Built->getConstructor()->isCopyOrMoveConstructor())
    return to_vector_of<const Expr *>(Built->arguments());
  return {};
}

namespace {

class DataPointers final : public Borrowing {
public:
  explicit DataPointers(const TensorOwners &Owners) : Owners(Owners) {}

  [[nodiscard]] Owner borrows(const Expr &E) const override {
    const Expr *Tensor = tensorBehind(E);
    return Tensor ? Owners.soleOwner(Tensor) : Owner();
  }

  [[nodiscard]] bool carries(QualType Ty) const override {
    return holdsPointer(Ty);
  }

  [[nodiscard]] SmallVector<const Expr *> uses(const Expr &E) const override {
    if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
        Unary && Unary->getOpcode() == UO_Deref)
      return {Unary->getSubExpr()};
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E);
        Element && !holdsPointer(E.getType()))
      return {Element->getBase()};
    return argumentsOf(E);
  }

  [[nodiscard]] std::string message(StringRef Whose) const override {
    return "this pointer outlives " + Whose.str() +
           ", which may be the only tensor that holds the memory; keep the "
           "tensor in a variable that lives as long as the pointer";
  }

private:
  const TensorOwners &Owners;
};

/// Tensors that `from_blob` makes without a deleter.
class Blobs final : public Borrowing {
public:
  Blobs(const TensorOwners &Owners, const FunctionDecl &F)
      : Owners(Owners), Moved(movedIn(F)) {}

  [[nodiscard]] Owner borrows(const Expr &E) const override {
    const auto *Call = dyn_cast<CallExpr>(&E);
    if (!Call || calleeName(*Call) != "from_blob" || !isTensor(E.getType()) ||
        Call->getNumArgs() == 0 ||
        any_of(Call->getDirectCallee()->parameters(), [](const ParmVarDecl *P) {
          return P->getName().contains("deleter");
        }))
      return {};
    const Expr *Memory = Call->getArg(0)->IgnoreParenCasts();
    if (const Expr *Tensor = tensorBehind(*Memory))
      return Owners.soleOwner(Tensor);
    const Owner Found = ownerOf(listBehind(Memory));
    return Moved.contains(Found.Variable) ? Owner() : Found;
  }

  [[nodiscard]] bool carries(QualType Ty) const override {
    return isTensor(Ty);
  }

  [[nodiscard]] bool passesOn(const CXXMemberCallExpr &Call) const override {
    return model::hasTrait(calleeName(Call), model::Trait::GivesView);
  }

  [[nodiscard]] SmallVector<const Expr *> uses(const Expr &E) const override {
    SmallVector<const Expr *> Used = argumentsOf(E);
    if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&E);
        Call && !passesOn(*Call) &&
        (isTensor(E.getType()) || tensorBehind(E) ||
         calleeName(*Call) == "item"))
      Used.push_back(Call->getImplicitObjectArgument());
    return Used;
  }

  [[nodiscard]] std::string message(StringRef Whose) const override {
    return "this tensor outlives " + Whose.str() +
           ", whose memory from_blob does not copy; clone the tensor, or give "
           "it a deleter";
  }

private:
  const TensorOwners &Owners;
  llvm::DenseSet<const Decl *> Moved;
};

} // namespace

void checkDanglingDataPtr(ASTRuleContext &Unit) {
  for (const FunctionDecl *F : Unit.functions()) {
    const TensorOwners Owners(Unit, *F);
    checkLoans(Unit, *F, DataPointers(Owners));
    checkLoans(Unit, *F, Blobs(Owners, *F));
  }
}

} // namespace backend_tidy
