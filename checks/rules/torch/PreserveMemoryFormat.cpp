// torch-preserve-memory-format: a copy-like kernel whose absent memory format
// becomes contiguous.
//
// Each function with such a kernel's signature is looked at. Which operator it
// is may show only in another file, so that is settled once all are linked.
#include "checks/frontend/Syntax.h"
#include "checks/frontend/Types.h"
#include "checks/models/Traits.h"
#include "checks/rules/ASTRuleContext.h"
#include "checks/rules/FlowRuleContext.h"
#include "checks/support/Budget.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using backend_tidy::model::calleeName;
using backend_tidy::model::findFirst;

namespace backend_tidy {

static bool isFormat(QualType Ty) {
  const EnumDecl *Enum = model::enumOf(Ty);
  return Enum && flow::qualifiedName(*Enum) == "c10::MemoryFormat";
}

static bool isOptionalFormat(QualType Ty) {
  const auto *Class = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
      Ty.getNonReferenceType()->getAsCXXRecordDecl());
  return Class && Class->getName() == "optional" &&
         isFormat(Class->getTemplateArgs()[0].getAsType());
}

static bool carriesFormat(QualType Ty) {
  return isOptionalFormat(Ty) ||
         model::isClass(Ty.getNonReferenceType(), "c10::TensorOptions");
}

namespace {

/// The places in one function that make the caller's absent format contiguous.
class Defaults {
public:
  Defaults(ASTRuleContext &Unit, const FunctionDecl &Kernel,
           const FunctionDecl &In, ArrayRef<const Decl *> Given,
           unsigned Depth = 0)
      : Unit(Unit), Kernel(Kernel), In(In),
        Carriers(Given.begin(), Given.end()), Depth(Depth) {}

  void run() {
    model::forEach<DeclStmt>(In.getBody(), [&](const DeclStmt &S) {
      for (const Decl *Declared : S.decls())
        if (const auto *Local = dyn_cast<VarDecl>(Declared);
            Local && carriesFormat(Local->getType()) &&
            usesCarrier(Local->getInit()))
          Carriers.insert(Local);
    });
    visit(In.getBody());
  }

private:
  [[nodiscard]] bool usesCarrier(const Stmt *S) const {
    return findFirst<DeclRefExpr>(S, [&](const DeclRefExpr &E) {
      return Carriers.contains(E.getDecl());
    });
  }

  [[nodiscard]] bool isGivenFormat(const Expr *E) const {
    return isOptionalFormat(E->getType()) && usesCarrier(E);
  }

  [[nodiscard]] bool isContiguous(const Expr *E) const {
    E = E ? E->IgnoreUnlessSpelledInSource() : nullptr;
    Expr::EvalResult Value;
    if (!E || !isFormat(E->getType()) || !E->EvaluateAsInt(Value, Unit.AST))
      return false;
    return any_of(model::enumOf(E->getType())->enumerators(),
                  [&](const EnumConstantDecl *One) {
                    return One->getName() == "Contiguous" &&
                           llvm::APSInt::isSameValue(One->getInitVal(),
                                                     Value.Val.getInt());
                  });
  }

  /// What \p Test gives when the format is absent, if it asks just that.
  [[nodiscard]] std::optional<bool> whenAbsent(const Expr *Test) const {
    Test = Test->IgnoreImplicit()->IgnoreParenImpCasts();
    if (const auto *Not = dyn_cast<UnaryOperator>(Test);
        Not && Not->getOpcode() == UO_LNot) {
      const std::optional<bool> Inner = whenAbsent(Not->getSubExpr());
      return Inner ? std::optional(!*Inner) : Inner;
    }
    if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Test);
        Call && usesCarrier(Call) &&
        (calleeName(*Call) == "has_memory_format" ||
         (isOptionalFormat(Call->getObjectType()) &&
          Call->getType()->isBooleanType())))
      return false;
    if (const auto *Compared = dyn_cast<CXXOperatorCallExpr>(Test);
        Compared && Compared->isComparisonOp() &&
        isGivenFormat(Compared->getArg(0)) &&
        StringRef(model::className(Compared->getArg(1)->getType()))
            .ends_with("nullopt_t"))
      return Compared->getOperator() == OO_EqualEqual;
    return std::nullopt;
  }

  void visit(const Stmt *S) {
    if (!S)
      return;
    if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
      if (const std::optional<bool> Arm = whenAbsent(Choice->getCond()))
        reportIfContiguous(*Arm ? Choice->getTrueExpr()
                                : Choice->getFalseExpr());
    if (const auto *If = dyn_cast<IfStmt>(S); If && If->getCond()) {
      // For a contiguous source, the two formats agree.
      if (const auto *Test =
              dyn_cast<CallExpr>(If->getCond()->IgnoreImplicit());
          Test && calleeName(*Test) == "is_contiguous")
        return visit(If->getElse());
      visitBranch(*If);
    }
    // "Is it contiguous, if it is given?" and "is it not this?" choose nothing.
    if (const auto *Compared = dyn_cast<BinaryOperator>(S);
        Compared && Compared->isEqualityOp() &&
        isFormat(Compared->getLHS()->getType()) &&
        (isContiguous(Compared->getLHS()) || isContiguous(Compared->getRHS()) ||
         Compared->getOpcode() == BO_NE))
      return;
    if (const auto *Call = dyn_cast<CallExpr>(S))
      visitCall(*Call);
    for (const Stmt *Child : S->children())
      visit(Child);
  }

  /// Whether \p Test may be what finds out the format that keeps the strides.
  static bool mayAskForLayout(const Expr *Test) {
    return findFirst<Expr>(Test, [](const Expr &E) {
      const auto *Named =
          dyn_cast_if_present<NamedDecl>(E.getReferencedDeclOfCallee());
      const auto *Variable = dyn_cast_if_present<VarDecl>(Named);
      return (Variable && Variable->isLocalVarDecl()) || isa<RecoveryExpr>(E) ||
             (Named && model::hasWord(Named->getNameAsString(),
                                      model::Trait::LayoutWord));
    });
  }

  /// \p S runs only without a format.
  void visitAbsent(const Stmt *S) {
    if (const auto *Block = dyn_cast_if_present<CompoundStmt>(S)) {
      for (const Stmt *One : Block->body())
        visitAbsent(One);
    } else if (const auto *If = dyn_cast_if_present<IfStmt>(S)) {
      if (If->getCond() && !mayAskForLayout(If->getCond()))
        for (const Stmt *Arm : {If->getThen(), If->getElse()})
          visitAbsent(Arm);
    } else if (!isa_and_present<SwitchStmt>(S)) {
      reportIfContiguous(
          findFirst<Expr>(S, [&](const Expr &E) { return isContiguous(&E); }));
    }
  }

  void visitBranch(const IfStmt &If) {
    const std::optional<bool> Arm = whenAbsent(If.getCond());
    if (!Arm)
      return;
    if (const Stmt *Absent = *Arm ? If.getThen() : If.getElse())
      return visitAbsent(Absent);
    // `auto chosen = Contiguous; if (format) chosen = *format;`
    model::forEach<BinaryOperator>(
        If.getThen(), [&](const BinaryOperator &Set) {
          if (const auto *Chosen = dyn_cast_if_present<VarDecl>(
                  Set.getLHS()->getReferencedDeclOfCallee());
              Chosen && Set.isAssignmentOp() && !isa<ParmVarDecl>(Chosen) &&
              assignmentsTo(*Chosen) == 1)
            reportIfContiguous(Chosen->getInit());
        });
  }

  [[nodiscard]] unsigned assignmentsTo(const VarDecl &Local) const {
    unsigned Count = 0;
    model::forEach<BinaryOperator>(
        In.getBody(), [&](const BinaryOperator &Set) {
          Count += Set.isAssignmentOp() &&
                   Set.getLHS()->getReferencedDeclOfCallee() == &Local;
        });
    return Count;
  }

  void visitCall(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (const auto *Method = dyn_cast<CXXMemberCallExpr>(&Call);
        Method && calleeName(Call) == "value_or") {
      if (isGivenFormat(Method->getImplicitObjectArgument()) &&
          isContiguous(Call.getArg(0)))
        report(Call.getExprLoc());
      else if (isGivenFormat(Method->getImplicitObjectArgument()))
        Unit.noteSilence(Call.getExprLoc(),
                         "safe: this default is not Contiguous");
    } else if (Callee && model::hasTrait(flow::qualifiedName(*Callee),
                                         model::Trait::DefaultsToContiguous)) {
      if (any_of(Call.arguments(), [&](const Expr *E) {
            const Expr *Bare = E->IgnoreUnlessSpelledInSource();
            return isa<DeclRefExpr>(Bare) && isGivenFormat(Bare) &&
                   isOnlyUse(*Bare);
          }))
        report(Call.getExprLoc());
    } else if (const FunctionDecl *Helper = nullptr;
               Callee && Callee->getBody(Helper) &&
               Depth < budget::MaxHelperDepth &&
               Unit.Lowered.isProjects(*Helper) &&
               !isa<CXXOperatorCallExpr>(Call) &&
               // Such a default is right for a factory.
               (!calleeName(Call).contains("empty") ||
                calleeName(Call).contains("like"))) {
      SmallVector<const Decl *> Given;
      for (const auto &[P, Argument] :
           zip(Helper->parameters(), Call.arguments()))
        if (carriesFormat(P->getType()) && usesCarrier(Argument))
          Given.push_back(P);
      if (!Given.empty() && !isTested())
        Defaults(Unit, Kernel, *Helper, Given, Depth + 1).run();
    }
  }

  /// After a test, the format that is passed on may no longer be absent.
  [[nodiscard]] bool isTested() const {
    return findFirst<IfStmt>(In.getBody(), [&](const IfStmt &If) {
      return If.getCond() && whenAbsent(If.getCond()).has_value();
    });
  }

  [[nodiscard]] bool isOnlyUse(const Expr &Use) const {
    return !findFirst<DeclRefExpr>(In.getBody(), [&](const DeclRefExpr &E) {
      return &E != &Use && E.getDecl() == Use.getReferencedDeclOfCallee();
    });
  }

  void reportIfContiguous(const Expr *E) {
    if (isContiguous(E))
      report(E->IgnoreUnlessSpelledInSource()->getBeginLoc());
  }

  void report(SourceLocation Where) {
    Finding &Found =
        Unit.report(Where, Kernel,
                    "an absent memory format becomes contiguous here, but this "
                    "operator keeps its input's strides; default to "
                    "MemoryFormat::Preserve");
    Found.Function = flow::qualifiedName(In);
    Origin &From = Found.Origins.front();
    From.Trigger.Shows = Symptom::ChangedStrides;
    if (&In != &Kernel)
      From.Notes.push_back(
          {From.Declared, "the format comes from '" + From.Function + "'"});
  }

  ASTRuleContext &Unit;
  const FunctionDecl &Kernel;
  const FunctionDecl &In;
  llvm::SmallPtrSet<const Decl *, 4> Carriers;
  unsigned Depth;
};

} // namespace

void findContiguousDefaults(ASTRuleContext &Unit) {
  for (const FunctionDecl *F : Unit.functions()) {
    SmallVector<const Decl *> Given;
    copy_if(F->parameters(), std::back_inserter(Given),
            [](const ParmVarDecl *P) { return carriesFormat(P->getType()); });
    const auto IsTensor = [](QualType Ty) {
      return model::isClass(Ty.getNonReferenceType(), "at::Tensor");
    };
    if (!Given.empty() && IsTensor(F->getReturnType()) &&
        any_of(F->parameters().take_front(2),
               [&](const ParmVarDecl *P) { return IsTensor(P->getType()); }))
      Defaults(Unit, *F, *F, Given).run();
  }
}

/// \p Operator is as in model::Kernel.
static bool isCopyLike(StringRef Operator) {
  Operator.consume_front("aten::");
  return !Operator.contains("::") &&
         model::hasTrait(Operator.split('.').first, model::Trait::CopyLike);
}

/// With a backend's prefix or suffix, as in `npu_clone` or `empty_like_npu`.
static bool isNamedLikeCopy(StringRef Function) {
  const StringRef Base = Function.substr(Function.rfind(':') + 1);
  const auto [Stem, Suffix] = Base.rsplit('_');
  const bool HasSuffix = !Suffix.empty() && none_of(Suffix, llvm::isUpper);
  for (const StringRef Name : {Base, HasSuffix ? Stem : ""})
    for (StringRef Rest = Name; !Rest.empty(); Rest = Rest.split('_').second)
      if (isCopyLike(Rest) || isCopyLike(("_" + Rest).str()))
        return true;
  return false;
}

void checkPreserveMemoryFormat(FlowRuleContext &Context) {
  Context.filterFindings([&](const Origin &From) {
    const flow::FunctionId Id = From.Trigger.Faulty.front().Id;
    const ArrayRef<model::Kernel> Registered = Context.Torch.registrations(Id);
    if (Registered.empty())
      return isNamedLikeCopy(From.Function);
    const model::TensorKind *Device =
        Context.Torch.deviceOfKernel(Id, Context.Configured);
    return (!Device || Device->HasStrides) &&
           any_of(Registered, [](const model::Kernel &K) {
             return isCopyLike(K.Operator);
           });
  });
}

} // namespace backend_tidy
