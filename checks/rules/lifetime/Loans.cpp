#include "checks/rules/lifetime/Loans.h"

#include "checks/frontend/Syntax.h"
#include "checks/models/Traits.h"
#include "checks/rules/lifetime/TensorOwners.h"

#include "clang/AST/ASTContext.h"
#include "clang/Analysis/CFG.h"

#include <map>
#include <set>

using namespace clang;
using backend_tidy::model::calleeName;

namespace backend_tidy::lifetime {

namespace {

struct Loan {
  const Expr *Taken;
  const VarDecl *From; ///< Null for a temporary.
  bool IsDead = false;

  auto operator<=>(const Loan &) const = default;
};
using Loans = std::set<Loan>;

/// A variable, and one of its fields or null for the rest of it.
using Place = std::pair<const VarDecl *, const Decl *>;
using State = std::map<Place, Loans>;

/// A forward analysis of what each local may hold.
class Tracker {
public:
  Tracker(ASTRuleContext &Unit, const FunctionDecl &F, const Borrowing &Rule)
      : Unit(Unit), F(F), Rule(Rule) {}

  void run() {
    CFG::BuildOptions Options;
    Options.setAllAlwaysAdd().AddLifetime = true;
    const std::unique_ptr<CFG> Graph =
        CFG::buildCFG(&F, F.getBody(), &Unit.AST, Options);
    if (!Graph)
      return Unit.Lowered.noteLoss(
          F.getSourceRange(), IncompleteReason::Unsupported,
          flow::qualifiedName(F), Unit.Files.locate(F.getLocation()),
          "the lifetime of what '" + flow::qualifiedName(F) + "' borrows");
    std::vector<std::optional<State>> OnEntry(Graph->getNumBlockIDs());
    OnEntry[Graph->getEntry().getBlockID()].emplace();
    // Blocks are numbered from the exit up.
    std::map<unsigned, const CFGBlock *, std::greater<>> Work{
        {Graph->getEntry().getBlockID(), &Graph->getEntry()}};
    while (!Work.empty()) {
      const CFGBlock &Block = *Work.extract(Work.begin()).mapped();
      Now = *OnEntry[Block.getBlockID()];
      for (const CFGElement &Element : Block)
        if (const auto End = Element.getAs<CFGLifetimeEnds>())
          endLifetime(*End->getVarDecl());
        else if (const auto Step = Element.getAs<CFGStmt>())
          execute(*Step->getStmt());
      if (const Stmt *Loop = Block.getTerminatorStmt();
          isa_and_nonnull<ForStmt, CXXForRangeStmt>(Loop))
        forgetPatched(*Loop);
      if (llvm::is_contained(Block.succs(), &Graph->getExit()) &&
          !Block.hasNoReturnElement() && !endsInThrow(Block))
        noteOutputs();
      for (const CFGBlock *Next : Block.succs())
        if (Next && merge(OnEntry[Next->getBlockID()]))
          Work.emplace(Next->getBlockID(), Next);
    }
    // One that has served here may be of no use to the caller.
    for (const auto &[Left, Output] : LeftBehind)
      if (!Served.contains(Left.Taken))
        report(Left, Output->getLocation(),
               "the caller gets it in '" + Output->getName() + "'",
               /*Escapes=*/true);
    for (const Expr *Taken : Kept)
      if (!Reported.contains(Taken))
        Unit.noteSilence(
            placeOf(*Taken),
            Served.contains(Taken)
                ? "safe: what this points to is alive at each use in this "
                  "function"
                : "no evidence: this function does not use what it borrows "
                  "here, and other functions are not followed");
  }

private:
  bool merge(std::optional<State> &Into) const {
    bool Grows = !Into;
    State &Known = Into ? *Into : Into.emplace();
    for (const auto &[Where, Held] : Now)
      for (const Loan &One : Held)
        Grows |= Known[Where].insert(One).second;
    return Grows;
  }

  static bool endsInThrow(const CFGBlock &Block) {
    const std::optional<CFGStmt> Last =
        Block.empty() ? std::nullopt : Block.back().getAs<CFGStmt>();
    return Last && isa<CXXThrowExpr>(Last->getStmt());
  }

  static bool isOutput(const VarDecl &Variable) {
    return isa<ParmVarDecl>(Variable) &&
           Variable.getType()->isLValueReferenceType();
  }

  void noteOutputs() {
    for (const ParmVarDecl *P : F.parameters())
      for (const Loan &Held : isOutput(*P) ? heldBy(P) : Loans())
        LeftBehind.insert({Held, P});
  }

  void endLifetime(const VarDecl &Dying) {
    if (isOutput(Dying))
      return;
    std::erase_if(
        Now, [&](const auto &Entry) { return Entry.first.first == &Dying; });
    endLoans(Dying);
  }

  void endLoans(const VarDecl &Dying) {
    for (Loans &Held : llvm::make_second_range(Now)) {
      Loans Updated;
      for (const auto &[Taken, From, IsDead] : Held)
        Updated.insert({Taken, From, IsDead || From == &Dying});
      Held = std::move(Updated);
    }
  }

  /// With no \p Field, those of the whole variable.
  [[nodiscard]] Loans heldBy(const VarDecl *Variable,
                             const Decl *Field = nullptr) const {
    Loans All;
    for (const auto &[Where, Held] : Now)
      if (Where.first == Variable && (!Field || Where.second == Field))
        All.insert(Held.begin(), Held.end());
    return All;
  }

  /// The last field on the way to \p E, as each element's counts as one.
  static const Decl *fieldOf(const Expr *E) {
    const auto *Member = dyn_cast<MemberExpr>(E->IgnoreParens());
    return Member && Member->getType()->isPointerType()
               ? Member->getMemberDecl()
               : nullptr;
  }

  [[nodiscard]] Loans loansOf(const Expr *E) const {
    if (!E || flow::isUnresolved(*E))
      return {};
    if (const Owner Lender = Rule.borrows(*E))
      return {{E, Lender.Variable}};
    if (!Rule.carries(E->getType()))
      return {};
    if (const VarDecl *Variable =
            isa<MaterializeTemporaryExpr, FullExpr, CastExpr>(E) ||
                    !E->isGLValue()
                ? nullptr
                : holderOf(E))
      return heldBy(Variable, fieldOf(E));
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return join({Choice->getTrueExpr(), Choice->getFalseExpr()});
    if (const auto *Binary = dyn_cast<BinaryOperator>(E);
        Binary && !Binary->isAdditiveOp())
      return loansOf(Binary->getRHS());
    // What another function makes of its arguments is not known.
    if (const auto *Call = dyn_cast<CallExpr>(E)) {
      const auto *Method = dyn_cast<CXXMemberCallExpr>(Call);
      if (Call->isCallToStdMove())
        return loansOf(Call->getArg(0));
      if (!Method || !Method->getMethodDecl() || !Rule.passesOn(*Method) ||
          Unit.Lowered.isProjects(*Method->getMethodDecl()))
        return {};
      Loans All = loansOf(Method->getImplicitObjectArgument());
      if (isSetter(*Method))
        All.merge(join({Call->getArgs(), Call->getNumArgs()}));
      return All;
    }
    if (isa<MemberExpr, ArraySubscriptExpr, LambdaExpr>(E))
      return {};
    Loans All;
    for (const Stmt *Child : E->children())
      All.merge(loansOf(dyn_cast_if_present<Expr>(Child)));
    return All;
  }

  [[nodiscard]] Loans join(ArrayRef<const Expr *> Operands) const {
    Loans All;
    for (const Expr *Operand : Operands)
      All.merge(loansOf(Operand));
    return All;
  }

  /// Of Vulkan-Hpp's kind, which returns its object.
  static bool isSetter(const CXXMemberCallExpr &Call) {
    return calleeName(Call).starts_with("set") && Call.isLValue();
  }

  /// A temporary is gone by the next statement.
  void add(Place Where, const Loans &Stored) {
    for (const auto &[Taken, From, IsDead] : Stored) {
      Kept.insert(Taken);
      if (!isInDroppedCode(Where.first) && !isInDroppedCode(From))
        Now[Where].insert({Taken, From, IsDead || !From});
    }
  }

  /// Such code may give the variable another value, or keep its memory alive.
  [[nodiscard]] bool isInDroppedCode(const VarDecl *Variable) const {
    return Variable && Variable->getIdentifier() &&
           any_of(Unit.Lowered.droppedIn(F), [&](const flow::DroppedCode &One) {
             return One.mentions(Variable->getName());
           });
  }

  void initialize(const VarDecl *Variable, const Expr *Value) {
    if (Value && flow::isUnresolved(*Value))
      Value = nullptr;
    const auto *Braces = dyn_cast_if_present<InitListExpr>(
        Value ? Value->IgnoreImplicit() : nullptr);
    const RecordDecl *Record =
        Braces ? Braces->getType()->getAsRecordDecl() : nullptr;
    State Before = Now;
    std::erase_if(Before, [&](const auto &Entry) {
      return Entry.first.first == Variable;
    });
    std::vector<std::pair<const Decl *, Loans>> Parts;
    if (Record && !Braces->isTransparent())
      for (const auto &[Field, Part] : zip(Record->fields(), Braces->inits()))
        Parts.emplace_back(Field->getType()->isPointerType() ? Field : nullptr,
                           loansOf(Part));
    else
      Parts.emplace_back(nullptr, loansOf(Value));
    Now = std::move(Before);
    for (const auto &[Field, Stored] : Parts)
      add({Variable, Field}, Stored);
  }

  void assign(const Expr *Target, const Expr *Value) {
    const VarDecl *Variable = holderOf(Target);
    if (!Variable)
      return;
    if (Target->IgnoreParenImpCasts()->getReferencedDeclOfCallee() ==
        Variable) {
      initialize(Variable, Value);
      // A tensor lets go of its memory, where a container may reuse it.
      if (isTensor(Variable->getType()))
        endLoans(*Variable);
      return;
    }
    const Loans Stored = loansOf(Value);
    const Decl *Field = fieldOf(Target);
    // Which element or part had a loan is not known, and silence is safer.
    if (Field || !Target->getType()->isScalarType()) {
      const auto *Member = dyn_cast<MemberExpr>(Target->IgnoreParens());
      if (Member && isa<DeclRefExpr>(Member->getBase()->IgnoreParenImpCasts()))
        Now.erase({Variable, Field});
      else
        std::erase_if(Now[{Variable, Field}], [&](const Loan &Old) {
          return Old.IsDead &&
                 (Stored.empty() || Stored.contains({Old.Taken, Old.From}));
        });
      if (Field)
        Now.erase({Variable, nullptr});
    }
    add({Variable, Field}, Stored);
  }

  void call(const CXXMemberCallExpr &Call) {
    const Expr *Object =
        Call.getImplicitObjectArgument()->IgnoreParenImpCasts();
    while (const auto *Chained = dyn_cast<CXXMemberCallExpr>(Object)) {
      if (!isSetter(*Chained))
        break;
      Object = Chained->getImplicitObjectArgument()->IgnoreParenImpCasts();
    }
    const VarDecl *Variable = holderOf(Object);
    const StringRef Name = calleeName(Call);
    const Loans Given =
        Variable ? join({Call.getArgs(), Call.getNumArgs()}) : Loans();
    if (Variable && isSetter(Call)) {
      Now.erase({Variable, Call.getMethodDecl()});
      add({Variable, Call.getMethodDecl()}, Given);
    } else if (Variable && ownsElements(Object->getType())) {
      if (model::hasTrait(Name, model::Trait::DropsElements))
        initialize(Variable, nullptr);
      if (model::hasTrait(Name, model::Trait::AddsElements))
        add({Variable, nullptr}, Given);
    }
  }

  /// Undeclared code reads what it is called with, and may write what it can
  /// reach.
  void executeUnresolved(const Expr &E) {
    if (const auto Call = flow::asUnresolvedCall(E, Unit.AST);
        Call && Rule.isUsedBy(Call->Name))
      for (const Expr *Argument : Call->Arguments)
        use(loansOf(Argument), E.getBeginLoc(), /*Returns=*/false);
    for (const Stmt *Child : E.children()) {
      const auto *Operand = dyn_cast_if_present<Expr>(Child);
      if (const auto *Address = dyn_cast_if_present<UnaryOperator>(Operand))
        Operand = Address->getSubExpr();
      if (!Operand || flow::isUnresolved(*Operand) || !Operand->isGLValue() ||
          Operand->getType().isConstQualified() || !holderOf(Operand))
        continue;
      // The call may be the use that the pointers were meant for.
      for (const Loan &Held : heldBy(holderOf(Operand)))
        Served.insert(Held.Taken);
      // A number that is written leaves the pointers beside it alone.
      if (!Operand->getType()->isArithmeticType() &&
          !Operand->getType()->isEnumeralType())
        initialize(holderOf(Operand), nullptr);
    }
  }

  void execute(const Stmt &S) {
    if (const auto *E = dyn_cast<Expr>(&S); E && flow::isUnresolved(*E))
      return executeUnresolved(*E);
    if (const auto *E = dyn_cast<Expr>(&S))
      for (const Expr *Used : Rule.uses(*E))
        use(loansOf(Used), E->getExprLoc(), /*Returns=*/false);
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&S)) {
      useCaptures(*Lambda);
    } else if (const auto *Return = dyn_cast<ReturnStmt>(&S)) {
      use(loansOf(Return->getRetValue()), Return->getBeginLoc(),
          /*Returns=*/true);
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(&S)) {
      if (const auto *Local = dyn_cast<VarDecl>(*Declaration->decl_begin());
          Local && Local->hasLocalStorage())
        initialize(Local, Local->getInit());
    } else if (const auto *Set = dyn_cast<BinaryOperator>(&S);
               Set && Set->getOpcode() == BO_Assign) {
      assign(Set->getLHS(), Set->getRHS());
    } else if (const auto *Set = dyn_cast<CXXOperatorCallExpr>(&S);
               Set && Set->getOperator() == OO_Equal) {
      assign(Set->getArg(0), Set->getArg(1));
    } else if (const auto *Method = dyn_cast<CXXMemberCallExpr>(&S);
               Method && Method->getMethodDecl()) {
      call(*Method);
    }
    if (const auto *Call = dyn_cast<CallExpr>(&S))
      forgetOutputs(*Call);
  }

  /// What is dead when a lambda is made is dead whenever that runs.
  void useCaptures(const LambdaExpr &Lambda) {
    const auto IsAssigned = [&](const Decl *Captured) {
      return model::findFirst<Expr>(Lambda.getBody(), [&](const Expr &E) {
        const auto *Set = dyn_cast<BinaryOperator>(&E);
        const auto *Call = dyn_cast<CXXOperatorCallExpr>(&E);
        const Expr *Target =
            Set && Set->getOpcode() == BO_Assign      ? Set->getLHS()
            : Call && Call->getOperator() == OO_Equal ? Call->getArg(0)
                                                      : nullptr;
        return Target &&
               model::findFirst<DeclRefExpr>(
                   Target, [&](const DeclRefExpr &Use) {
                     return Use.getDecl() == Captured &&
                            !isa<ArraySubscriptExpr, UnaryOperator>(Target);
                   });
      });
    };
    model::forEach<Expr>(Lambda.getBody(), [&](const Expr &E) {
      if (E.isInstantiationDependent())
        return;
      for (const Expr *Used : Rule.uses(E))
        if (Rule.carries(Used->getType()))
          model::forEach<DeclRefExpr>(Used, [&](const DeclRefExpr &Use) {
            for (const Loan &Held : heldBy(dyn_cast<VarDecl>(Use.getDecl())))
              if (Held.IsDead && !IsAssigned(Use.getDecl()))
                use({Held}, Use.getLocation(), /*Returns=*/false);
          });
    });
  }

  /// A loop that sets a pointer in each element leaves none of the old ones,
  /// even where it has no round.
  void forgetPatched(const Stmt &Loop) {
    const auto IsOld = [&](const Loan &Held) {
      return Held.IsDead &&
             Unit.AST.getSourceManager().isBeforeInTranslationUnit(
                 Held.Taken->getEndLoc(), Loop.getBeginLoc());
    };
    model::forEach<BinaryOperator>(&Loop, [&](const BinaryOperator &Set) {
      const auto *Member = dyn_cast<MemberExpr>(Set.getLHS());
      if (Set.getOpcode() != BO_Assign || !Member ||
          !Member->getType()->isPointerType() ||
          !isa<ArraySubscriptExpr, CXXOperatorCallExpr>(Member->getBase()))
        return;
      if (const VarDecl *Elements = holderOf(Member))
        for (const Decl *Field : {fieldOf(Member), {}})
          std::erase_if(Now[{Elements, Field}], IsOld);
    });
  }

  /// A callee may put something else in a variable that it can write.
  void forgetOutputs(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee || isa<CXXOperatorCallExpr>(Call))
      return;
    for (const auto &[P, Argument] :
         zip(Callee->parameters(), Call.arguments())) {
      const QualType Ty = P->getType();
      if ((!Ty->isPointerType() && !Ty->isLValueReferenceType()) ||
          Ty->getPointeeType().isConstQualified() ||
          Callee->isInStdNamespace() || Callee->isTemplateInstantiation())
        continue;
      const auto *Address =
          dyn_cast<UnaryOperator>(Argument->IgnoreParenCasts());
      const VarDecl *Written =
          holderOf(Address ? Address->getSubExpr() : Argument);
      if (!Written)
        continue;
      initialize(Written, nullptr);
      if (Rule.carries(Written->getType()) &&
          !Written->getType()->isScalarType() &&
          Unit.Lowered.isProjects(*Callee) && Passed.insert(&Call).second)
        Unit.noteSilence(Call.getExprLoc(),
                         "no evidence: what '" + calleeName(Call) +
                             "' stores in '" + Written->getName() +
                             "' is not followed");
    }
  }

  void use(const Loans &Direct, SourceLocation Where, bool Returns) {
    llvm::SmallSetVector<const VarDecl *, 4> Reached;
    for (Loans Work = Direct; !Work.empty();) {
      const Loan One = Work.extract(Work.begin()).value();
      Served.insert(One.Taken);
      if (One.IsDead || Returns)
        report(One, Where,
               Returns ? "it is returned here"
                       : "it is used here, after its owner has died",
               Returns);
      else if (One.From && Reached.insert(One.From))
        Work.merge(heldBy(One.From));
    }
  }

  static SourceLocation placeOf(const Expr &Taken) {
    return isa<CXXMemberCallExpr>(Taken) ? Taken.getExprLoc()
                                         : Taken.getBeginLoc();
  }

  void report(const Loan &Dangling, SourceLocation Use, const Twine &How,
              bool Escapes) {
    if (!Reported.insert(Dangling.Taken).second)
      return;
    Origin &From =
        Unit.report(
                placeOf(*Dangling.Taken), F,
                Rule.message(Dangling.From
                                 ? "'" + Dangling.From->getName().str() + "'"
                                 : "a temporary"))
            .Origins.front();
    From.Notes.push_back({Unit.Files.locate(Use), How.str()});
    Trigger &Planned = From.Trigger;
    Planned.Shows = Symptom::DeadMemory;
    if (Dangling.From)
      Planned.Owner = Dangling.From->getName();
    if (!Escapes)
      Planned.Uses = {From.Notes.back().Where.Line,
                      Unit.Files.locate(F.getEndLoc()).Line};
  }

  ASTRuleContext &Unit;
  const FunctionDecl &F;
  const Borrowing &Rule;
  State Now;
  std::map<Loan, const ParmVarDecl *> LeftBehind;
  llvm::SmallPtrSet<const Expr *, 4> Served, Reported, Passed;
  llvm::SmallSetVector<const Expr *, 4> Kept; ///< The loans that are stored.
};

} // namespace

void checkLoans(ASTRuleContext &Unit, const FunctionDecl &F,
                const Borrowing &Rule) {
  if (model::findFirst<Expr>(
          F.getBody(),
          [&](const Expr &E) {
            return !flow::isUnresolved(E) && Rule.borrows(E);
          },
          /*EntersLambdas=*/false))
    Tracker(Unit, F, Rule).run();
}

} // namespace backend_tidy::lifetime
