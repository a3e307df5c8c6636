// torch-as-strided-support: a definition of supports_as_strided that says yes
// for a device without strides.
#include "checks/frontend/Syntax.h"
#include "checks/frontend/Types.h"
#include "checks/rules/ASTRuleContext.h"
#include "checks/rules/torch/TensorEvidence.h"

#include "clang/AST/ASTContext.h"

using namespace clang;
using backend_tidy::model::TensorKind;

namespace backend_tidy {
namespace {

/// Runs a predicate on devices for one device type. The flow engine cannot: it
/// has a model in place of PyTorch's own.
class AnswerEvaluator {
public:
  AnswerEvaluator(const ASTRuleContext &Unit, const TensorKind &Asked,
                  int64_t Type)
      : Unit(Unit), Asked(Asked), Type(Type) {}

  /// Nothing if that depends on more than the type.
  std::optional<int64_t> of(const FunctionDecl &F) {
    Result.reset();
    run(F.getBody());
    return Result;
  }

private:
  /// Returns whether execution goes on after \p S.
  bool run(const Stmt *S) {
    if (!S || isa<NullStmt, DeclStmt>(S))
      return true;
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      return all_of(Block->body(), [&](const Stmt *One) { return run(One); });
    if (const auto *Label = dyn_cast<SwitchCase>(S))
      return run(Label->getSubStmt());
    if (const auto *Switch = dyn_cast<SwitchStmt>(S))
      return runSwitch(*Switch);
    if (const auto *If = dyn_cast<IfStmt>(S)) {
      const std::optional<int64_t> Holds = evaluate(If->getCond());
      return Holds && run(*Holds != 0 ? If->getThen() : If->getElse());
    }
    if (const auto *Return = dyn_cast<ReturnStmt>(S);
        Return && Return->getRetValue())
      Result = evaluate(Return->getRetValue());
    return false;
  }

  bool runSwitch(const SwitchStmt &Switch) {
    const std::optional<int64_t> Value = evaluate(Switch.getCond());
    const auto *Block = dyn_cast<CompoundStmt>(Switch.getBody());
    if (!Value || !Block)
      return false;
    const SwitchCase *Taken = nullptr;
    for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label;
         Label = Label->getNextSwitchCase())
      if (const auto *Case = dyn_cast<CaseStmt>(Label);
          Case ? evaluate(Case->getLHS()) == Value : !Taken)
        Taken = Label;
    bool HasEntered = false;
    for (const Stmt *One : Block->body()) {
      HasEntered |= model::findFirst<SwitchCase>(One, [&](const SwitchCase &L) {
                      return &L == Taken;
                    }) != nullptr;
      while (const auto *Label = dyn_cast<SwitchCase>(One))
        One = Label->getSubStmt();
      if (HasEntered && (isa<BreakStmt>(One) || !run(One)))
        return isa<BreakStmt>(One);
    }
    return true;
  }

  std::optional<int64_t> evaluate(const Expr *E) {
    E = E->IgnoreParenImpCasts();
    if (Expr::EvalResult Folded; E->EvaluateAsInt(Folded, Unit.AST))
      return Folded.Val.getInt().getExtValue();
    if (const auto *Not = dyn_cast<UnaryOperator>(E);
        Not && Not->getOpcode() == UO_LNot) {
      const std::optional<int64_t> Inner = evaluate(Not->getSubExpr());
      return Inner ? std::optional<int64_t>(*Inner == 0) : Inner;
    }
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      return evaluate(*Binary);
    if (const EnumDecl *Enum = model::enumOf(E->getType());
        Enum && flow::qualifiedName(*Enum) == "c10::DeviceType")
      return Type;
    if (const auto *Call = dyn_cast<CXXMemberCallExpr>(E))
      for (const TensorKind &Kind : Unit.Configured.Kinds)
        if (llvm::is_contained(Kind.Tests, model::calleeName(*Call)))
          return &Kind == &Asked;
    return std::nullopt;
  }

  std::optional<int64_t> evaluate(const BinaryOperator &Binary) {
    const std::optional<int64_t> Left = evaluate(Binary.getLHS());
    if (Left && Binary.isLogicalOp() &&
        (*Left != 0) == (Binary.getOpcode() == BO_LOr))
      return Left;
    const std::optional<int64_t> Right = evaluate(Binary.getRHS());
    if (!Left || !Right || (!Binary.isLogicalOp() && !Binary.isEqualityOp()))
      return std::nullopt;
    return Binary.isLogicalOp()
               ? *Right
               : (*Left == *Right) == (Binary.getOpcode() == BO_EQ);
  }

  const ASTRuleContext &Unit;
  const TensorKind &Asked;
  int64_t Type;
  std::optional<int64_t> Result;
};

} // namespace

void checkSupportsAsStrided(ASTRuleContext &Unit) {
  for (const FunctionDecl *F : Unit.functions()) {
    if (!F->getIdentifier() || F->getName() != "supports_as_strided")
      continue;
    // One that only ever says yes belongs to a class that has strides.
    if (!model::findFirst<Expr>(F->getBody(), [](const Expr &E) {
          return isa<MemberExpr, DeclRefExpr>(E);
        }))
      continue;
    TensorEvidence::Kinds Wrong;
    for (const TensorKind &Kind : Unit.Configured.Kinds)
      if (const std::optional<int64_t> Type = Unit.Out.Torch.valueOf(Kind);
          Type && Kind.Axis == TensorKind::Device && !Kind.HasStrides &&
          AnswerEvaluator(Unit, Kind, *Type).of(*F).value_or(0) != 0)
        Wrong.push_back(&Kind);
    if (!Wrong.empty())
      Unit.report(
              F->getLocation(), *F,
              "'supports_as_strided' answers yes for " + listOf(Wrong, "and") +
                  ", which cannot hold arbitrary strides, so to() and its kin "
                  "build strided tensors there; answer no")
          .Origins.front()
          .Trigger.Obstacle = "the fault is in what callers do with this "
                              "answer, and not at this line";
    else
      Unit.noteSilence(F->getLocation(),
                       "no evidence: it is not seen to answer yes for a device "
                       "without strides");
  }
}

} // namespace backend_tidy
