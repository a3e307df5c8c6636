// Lowers control flow and local variables.
#include "checks/frontend/FunctionLowering.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace backend_tidy::flow {

/// Whether \p Assembly breaks into the debugger, as a failed assertion may.
static bool traps(const GCCAsmStmt &Assembly, const ASTContext &AST) {
  static const llvm::Regex Trap(
      "^[[:space:]]*(int *[$]*(0x0?)?3|ud2|brk|bkpt|udf|ebreak|trap)");
  return Trap.match(Assembly.generateAsmString(AST));
}

void FunctionLowering::statement(const Stmt *S) {
  if (!S)
    return;
  lowerDroppedBefore(S->getBeginLoc());
  CurrentStatement = S;
  if (const Location At = Whole.Files.locate(S->getBeginLoc());
      !isa<CompoundStmt>(S) && At.File == Out.Where.File)
    Out.Statements.emplace_back(Out.Code.size(),
                                Span::Point(At.Line, At.Column));
  if (isa<NullStmt, Expr, DoStmt, CompoundStmt>(S) &&
      isDeclaredUnreachable(*S)) {
    add(Opcode::Stop);
    return;
  }
  if (const auto *E = dyn_cast<Expr>(S)) {
    emit(E);
    return;
  }
  switch (S->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    lowerBlock(*cast<CompoundStmt>(S),
               [this](const Stmt *Child) { statement(Child); });
    break;
  case Stmt::AttributedStmtClass:
    for (const Attr *Attribute : cast<AttributedStmt>(S)->getAttrs())
      if (const auto *Assumed = dyn_cast<CXXAssumeAttr>(Attribute))
        add(Opcode::Assume, value(Assumed->getAssumption()));
    statement(cast<AttributedStmt>(S)->getSubStmt());
    break;
  case Stmt::DeclStmtClass:
    for (const Decl *Declared : cast<DeclStmt>(S)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declared))
        declare(*Variable);
      else if (isa<CXXRecordDecl>(Declared))
        Whole.collect(*Declared);
    break;
  case Stmt::IfStmtClass:
    lowerIf(*cast<IfStmt>(S));
    break;
  case Stmt::SwitchStmtClass:
    lowerSwitch(*cast<SwitchStmt>(S));
    break;
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    place(labelFor(S));
    statement(cast<SwitchCase>(S)->getSubStmt());
    break;
  case Stmt::LabelStmtClass:
    place(labelFor(cast<LabelStmt>(S)->getDecl()));
    statement(cast<LabelStmt>(S)->getSubStmt());
    break;
  case Stmt::GotoStmtClass:
    jump(labelFor(cast<GotoStmt>(S)->getLabel()));
    break;
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(S);
    lowerLoop({.BeforeTest = While->getConditionVariableDeclStmt(),
               .Test = While->getCond(),
               .Body = While->getBody()});
    break;
  }
  case Stmt::DoStmtClass:
    lowerDo(*cast<DoStmt>(S));
    break;
  case Stmt::ForStmtClass: {
    const auto *For = cast<ForStmt>(S);
    statement(For->getInit());
    lowerLoop({.BeforeTest = For->getConditionVariableDeclStmt(),
               .Test = For->getCond(),
               .Body = For->getBody(),
               .Step = For->getInc()});
    break;
  }
  case Stmt::CXXForRangeStmtClass: {
    const auto *For = cast<CXXForRangeStmt>(S);
    statement(For->getInit());
    statement(For->getRangeStmt());
    statement(For->getBeginStmt());
    statement(For->getEndStmt());
    lowerLoop({.Test = For->getCond(),
               .BeforeBody = For->getLoopVarStmt(),
               .Body = For->getBody(),
               .Step = For->getInc()});
    break;
  }
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass:
    if (const auto &Targets = isa<BreakStmt>(S) ? Breaks : Continues;
        !Targets.empty()) {
      const auto [To, Kept] = Targets.back();
      runScopeGuards(Kept);
      jump(To);
    }
    break;
  case Stmt::ReturnStmtClass: {
    Value Result = NoValue;
    if (const Expr *E = cast<ReturnStmt>(S)->getRetValue())
      Result = ResultType->isReferenceType() ? address(E) : value(E);
    runScopeGuards(0);
    add(Opcode::Return, Result);
    break;
  }
  case Stmt::CXXTryStmtClass:
    lowerTry(*cast<CXXTryStmt>(S));
    break;
  case Stmt::IndirectGotoStmtClass:
    noteLoss(S->getSourceRange(), IncompleteReason::Unsupported,
             "the code that this computed 'goto' leads to");
    add(Opcode::Stop);
    break;
  case Stmt::CoroutineBodyStmtClass: {
    // It may be suspended at once, so its callers learn nothing from it.
    const Label Suspended = newLabel();
    jumpUnless(add(Opcode::Unknown), Suspended);
    statement(cast<CoroutineBodyStmt>(S)->getBody());
    add(Opcode::Stop);
    place(Suspended);
    add(Opcode::Return, add(Opcode::Unknown));
    break;
  }
  case Stmt::CoreturnStmtClass:
    statement(cast<CoreturnStmt>(S)->getOperand());
    add(Opcode::Stop);
    break;
  case Stmt::GCCAsmStmtClass:
    for (const Expr *Output : cast<GCCAsmStmt>(S)->outputs())
      forget(address(Output));
    if (traps(*cast<GCCAsmStmt>(S), AST))
      add(Opcode::Stop);
    break;
  case Stmt::CapturedStmtClass:
    statement(cast<CapturedStmt>(S)->getCapturedStmt());
    break;
  default:
    for (const Stmt *Child : S->children())
      statement(Child);
  }
}

FunctionLowering::Label FunctionLowering::labelFor(const void *Target) {
  const auto [Entry, IsNew] = NamedLabels.try_emplace(Target);
  if (IsNew)
    Entry->second = newLabel();
  return Entry->second;
}

/// Building one again at each use would cost much, and tell of no input.
static bool isSingleton(const VarDecl &Variable) {
  const RecordDecl *Class = Variable.getType()->getAsRecordDecl();
  return !Variable.hasConstantInitialization() &&
         (Variable.getType()->isPointerType() ||
          (Class && Class->getName().ends_with("_ptr")));
}

void FunctionLowering::declare(const VarDecl &Variable) {
  const QualType Ty = Variable.getType();
  if (Variable.hasGlobalStorage() &&
      (isSingleton(Variable) ||
       !(Ty.isConstant(AST) || Variable.isConstexpr() ||
         (Ty.isConstQualified() && Variable.hasConstantInitialization())))) {
    declareStatic(Variable);
    return;
  }
  if (Variable.hasExternalStorage())
    return;
  const Value Object = Variables[&Variable] = temporary(add(Opcode::Unknown));
  if (Variable.hasInit())
    initializeAs(Object, Ty, Variable.getInit());
  if (const auto *Parts = dyn_cast<DecompositionDecl>(&Variable))
    for (const BindingDecl *Part : Parts->bindings())
      if (const VarDecl *Holder = Part->getHoldingVar())
        declare(*Holder);
}

void FunctionLowering::declareStatic(const VarDecl &Variable) {
  if (!Variable.hasInit())
    return;
  const Value Object = Variables[&Variable] =
      addNamed(Opcode::Global, std::to_string(Whole.idOf(Variable)));
  const Label Done = newLabel();
  add(Opcode::Once, NoValue, Done);
  initializeAs(Object, Variable.getType(), Variable.getInit());
  // Earlier calls may have changed it.
  if (!Variable.getType().isConstQualified())
    forget(Object);
  place(Done);
}

void FunctionLowering::lowerIf(const IfStmt &If) {
  if (If.isConsteval()) {
    statement(If.isNegatedConsteval() ? If.getThen() : If.getElse());
    return;
  }
  statement(If.getInit());
  statement(If.getConditionVariableDeclStmt());
  const Label Else = newLabel();
  jumpUnless(lowerTest(*If.getCond(), If), Else);
  statement(If.getThen());
  if (!If.getElse()) {
    place(Else);
    return;
  }
  const Label End = newLabel();
  jump(End);
  place(Else);
  statement(If.getElse());
  place(End);
}

void FunctionLowering::lowerSwitch(const SwitchStmt &Switch) {
  statement(Switch.getInit());
  statement(Switch.getConditionVariableDeclStmt());
  const Value Chosen = value(Switch.getCond());
  const Label End = newLabel();
  Label Default = End;
  for (const SwitchCase *Arm = Switch.getSwitchCaseList(); Arm;
       Arm = Arm->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Arm);
    if (!Case) {
      Default = labelFor(Arm);
      continue;
    }
    const Value Low = value(Case->getLHS());
    const Value Misses =
        Case->getRHS()
            ? binary(Op::ULess, binary(Op::Sub, value(Case->getRHS()), Low),
                     binary(Op::Sub, Chosen, Low))
            : isZero(binary(Op::Equal, Chosen, Low));
    jumpUnless(Misses, labelFor(Arm));
  }
  // An enumeration is taken to hold one of its enumerators.
  if (Switch.isAllEnumCasesCovered())
    add(Opcode::Stop);
  else
    jump(Default);
  Breaks.emplace_back(End, ScopeGuards.size());
  statement(Switch.getBody());
  Breaks.pop_back();
  place(End);
}

void FunctionLowering::lowerBody(const Stmt *Body, Label Break,
                                 Label Continue) {
  Breaks.emplace_back(Break, ScopeGuards.size());
  Continues.emplace_back(Continue, ScopeGuards.size());
  statement(Body);
  Continues.pop_back();
  Breaks.pop_back();
  place(Continue);
}

void FunctionLowering::lowerDo(const DoStmt &Do) {
  bool Repeats = true;
  if (Do.getCond()->containsErrors() || Do.getCond()->HasSideEffects(AST) ||
      !Do.getCond()->EvaluateAsBooleanCondition(Repeats, AST) || Repeats) {
    lowerLoop({.Body = Do.getBody(), .TestAfter = Do.getCond()});
    return;
  }
  const Label End = newLabel();
  lowerBody(Do.getBody(), End, End);
}

void FunctionLowering::lowerLoop(const LoopParts &Parts) {
  const Label End = newLabel();
  const Value Start = add(Opcode::Loop, NoValue, End);
  statement(Parts.BeforeTest);
  const Value Folded = Parts.Test ? fold(Parts.Test) : constant(1);
  add(Opcode::Test, Folded != NoValue ? Folded : value(Parts.Test), Start);
  statement(Parts.BeforeBody);
  lowerBody(Parts.Body, End, newLabel());
  statement(Parts.Step);
  if (Parts.TestAfter)
    jumpUnless(value(Parts.TestAfter), End);
  add(Opcode::Repeat, NoValue, Start);
  place(End);
}

static bool throws(const Stmt *S) {
  return S && (isa<CXXThrowExpr>(S) || any_of(S->children(), throws));
}

/// The handlers are entered from each `throw`, and as if the block's last
/// statement had thrown: the guards before it still hold.
void FunctionLowering::lowerTry(const CXXTryStmt &Try) {
  const Label Caught = newLabel();
  const Label End = newLabel();
  Handlers.push_back(Caught);
  const bool IsProbe = Try.getTryBlock()->size() <= 2 && !throws(&Try);
  lowerBlock(*Try.getTryBlock(), [&](const Stmt *S) {
    const llvm::SaveAndRestore Probing(
        IsProbing, IsProbe && isa<Expr, DeclStmt, ReturnStmt>(S));
    if (S == Try.getTryBlock()->body_back())
      jumpUnless(add(Opcode::Unknown), Caught);
    statement(S);
  });
  Handlers.pop_back();
  jump(End);
  place(Caught);
  for (unsigned I = 0; I < Try.getNumHandlers(); ++I) {
    const Label Next = newLabel();
    // Types are not matched: the last handler takes what the others leave.
    if (I + 1 < Try.getNumHandlers())
      jumpUnless(add(Opcode::Unknown), Next);
    statement(Try.getHandler(I)->getHandlerBlock());
    jump(End);
    place(Next);
  }
  place(End);
}

void FunctionLowering::lowerThrow() {
  if (Handlers.empty())
    add(Opcode::Stop);
  else
    jump(Handlers.back());
}

} // namespace backend_tidy::flow
