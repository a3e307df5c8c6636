#include "checks/engine/Search.h"

#include "checks/engine/Fields.h"
#include "checks/engine/QueryState.h"
#include "checks/support/Budget.h"
#include "checks/symbolic/Substitution.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace backend_tidy::flow {

bool PathChecker::isOrigin(const SinkPath &Path) {
  return !dependsOnCallers(Path.Values);
}

bool PathChecker::isFinal(const SinkPath &Path) {
  return !Path.Condition->HasInput && !dependsOnCallers(Path.Values);
}

Search::Search(AnalysisContext &Ctx, Solver &Solve,
               ArrayRef<const Function *> Within, Predicate IsEntry,
               std::deque<SinkPath> &Paths)
    : Ctx(Ctx), Solve(Solve), Within(Within.begin(), Within.end()),
      IsEntry(std::move(IsEntry)), Paths(Paths) {
  set_union(LeadsToSink, Within);
  for (const Function *Caller : Within)
    for (const Function *Callee : Ctx.Code.callees(*Caller))
      CallersWithin[Callee].insert(Caller);
}

Search::~Search() = default;

void Search::expect(const SinkQuery &Wanted) {
  SinkCalls.insert(Wanted.From.Made);
  for (const SinkPath *Path : Wanted.Arriving)
    LeadsToSink.insert(Path->In);
}

const Execution &Search::execution(const Function &F, bool ToTheEnd) {
  const auto [Last, IsNew] = LastRelevant.try_emplace(&F, 0);
  if (IsNew)
    for (const Call &Made : F.Calls)
      if (SinkCalls.contains(&Made) ||
          any_of(Ctx.Code.reaches(Made, F), [&](const Function *Callee) {
            return LeadsToSink.contains(Callee);
          }))
        Last->second = std::max(Last->second, Made.Position);
  const Value End = ToTheEnd ? NoValue : Last->second;
  std::unique_ptr<Execution> &Known = Executions[{&F, End}];
  if (!Known) {
    Known = SymbolicExecutor::execute(Ctx, F, End);
    ExecutedSteps += Known->Steps;
    Log.executed(F, *Known);
  }
  return *Known;
}

bool Search::isOverBudget(QueryState &Run, const Function &In) const {
  const bool IsOver = spent() > Run.Limit;
  if (IsOver)
    Run.cut(IncompleteReason::StepBudget, In);
  return IsOver;
}

void Search::start(QueryState &Run, const Sink &From) {
  const Execution &Of = execution(*From.In, /*ToTheEnd=*/false);
  if (Of.CutAt <= From.Made->Position)
    Run.cut(IncompleteReason::StepBudget, *From.In);
  for (const Site &At : Of.Sites)
    if (At.Made == From.Made && !At.Target)
      for (SinkPath *Path : offer(Run,
                                  {.In = From.In,
                                   .NextCall = From.Made,
                                   .Condition = At.Before.Condition,
                                   .Values = Run.Checker.observe(At),
                                   .LaterRounds = At.LaterRounds},
                                  Of, std::identity()))
        visit(Run, *Path);
}

QueryResult Search::search(const SinkQuery &Wanted, PathChecker &Checker) {
  QueryState Run{Wanted, Checker};
  const uint64_t Before = spent();
  Run.Limit = Before + budget::QuerySteps;
  if (Wanted.From.In)
    start(Run, Wanted.From);
  for (const Reading &Read : Wanted.Readings)
    for (const Function *Writer : Read.Writers)
      if (Within.contains(Writer) && !isOverBudget(Run, *Writer))
        liftToWriter(Run, Read, *Writer);
  for (const SinkPath *Path : Wanted.Arriving)
    queueCallers(Run, *Path);
  // Past the budget, each path that is left still notes its cutoff.
  for (; !Run.Queue.empty(); Run.Queue.pop_front())
    liftToCaller(Run, *Run.Queue.front().first, *Run.Queue.front().second);
  Run.Out.Steps = spent() - Before;
  return std::move(Run.Out);
}

void Search::noteDeadEnd(QueryState &Run, DeadEnd::Cause Why,
                         const SinkPath &Path) {
  constexpr std::array Causes{"no caller can give evidence of the fault",
                              "no fault, unless a field's writers give one",
                              "code that did not parse may call it",
                              "it is internal, and nothing calls it"};
  Log.outcome(Path, Causes.at(Why));
  if (Ctx.Explains && !Path.MergedIn)
    Run.Out.DeadEnds.push_back(
        {Why, Path, &execution(*Path.In, /*ToTheEnd=*/!Path.Field.empty())});
}

/// Whether code that is out of sight can call \p F.
static bool isOpenToOthers(const Program &Code, const Function &F) {
  return !F.IsInternal || F.IsOverride ||
         (!F.Interface->HasObject && Code.isAddressTaken(F));
}

void Search::visit(QueryState &Run, SinkPath &Path) {
  const Function &F = *Path.In;
  const bool IsFinal = Path.Settled && Run.Checker.isFinal(Path);
  const bool IsStart = IsFinal || IsEntry(F);
  if (!IsStart && !Ctx.Code.unparsedCallers(F).empty()) {
    noteDeadEnd(Run, DeadEnd::UnparsedCaller, Path);
    // Unless callers can change the values, they can only add guards.
    if (!Path.Settled)
      Run.cut(IncompleteReason::UnparsedCaller, F);
    else if (Run.Checker.judge(Path) != Truth::No)
      Run.Out.Cutoffs.insert({IncompleteReason::UnparsedCaller, F.Where,
                              F.Where, Path.origin().In->Where});
  } else if (IsStart ||
             (Ctx.Code.isUncalled(F) && isOpenToOthers(Ctx.Code, F))) {
    conclude(Run, Path);
  } else if (Ctx.Code.isUncalled(F)) {
    noteDeadEnd(Run, DeadEnd::UnseenCaller, Path);
  }
  if (IsFinal || (Path.Settled && Run.Origins.contains(Path.Settled->In)))
    return;
  if (Ctx.Code.callers(F).empty() || !leaveFarFields(Run, Path))
    return;
  queueCallers(Run, Path);
  Log.outcome(Path, "its callers decide");
  Run.Out.Open.push_back(&Path);
}

/// The last call of undeclared code before a step of \p Path, if it has one.
static const Call *lastUndeclaredCall(const SinkPath &Path) {
  for (const Call &Made : reverse(Path.In->Calls))
    if (Made.Callee->IsUndeclared &&
        (!Path.NextCall || Made.Position < Path.NextCall->Position))
      return &Made;
  return Path.Rest ? lastUndeclaredCall(*Path.Rest) : nullptr;
}

/// Why a rule could not decide \p Path.
static Cutoff undecided(const SinkPath &Path) {
  Cutoff Made{IncompleteReason::SolverLimit, Path.In->Where, Path.where(),
              Path.origin().In->Where};
  SmallVector<Term, 4> Asked = Path.Values;
  Asked.push_back(Path.Condition);
  for (Term Unread : unreadIn(Asked)) {
    if (rootOf(Unread)->Why == UnknownKind::Undeclared) {
      const Call *Last = lastUndeclaredCall(Path);
      return {IncompleteReason::UndeclaredCode, Made.In,
              Last ? Last->Where : Made.Where, Made.HiddenOrigin};
    }
    Made.Kind = IncompleteReason::StepBudget;
  }
  return Made;
}

void Search::conclude(QueryState &Run, SinkPath &Path) {
  const Function *Origin = Path.origin().In;
  if (Run.Origins.contains(Origin))
    return;
  DenseMap<Term, Term> Unsettled;
  forEachPart(Path.Condition, [&](Term Part) {
    if (Part->is(Op::Identical))
      Unsettled[Part] = Ctx.T.False;
  });
  SinkPath Final = Path;
  if (!Unsettled.empty())
    Final.Condition = Ctx.T.replace(Path.Condition, std::move(Unsettled));
  const Truth Found =
      Path.MergedIn ? Run.Checker.judge(Final) : Run.Checker.conclude(Final);
  if (Found != Truth::No)
    Log.outcome(Path, Found == Truth::Yes ? "the path shows the fault"
                                          : "the rule cannot decide");
  if (Found == Truth::Undecided)
    Run.Out.Cutoffs.insert(undecided(Final));
  else if (Found == Truth::No)
    noteDeadEnd(Run, DeadEnd::NoFault, Final);
  else if (Path.MergedIn)
    Run.Out.Cutoffs.insert({IncompleteReason::PathLimit, Path.In->Where,
                            Path.MergedIn->Where, Origin->Where});
  else
    Run.Origins.insert(Origin);
  if (Found != Truth::Yes)
    noteLeads(Run, Path);
}

void Search::queueCallers(QueryState &Run, const SinkPath &Path) {
  const auto Callers = CallersWithin.find(Path.In);
  if (Callers == CallersWithin.end())
    return;
  for (const SinkPath *Lifted : throughSlot(Run, Path))
    for (const Function *Caller : Callers->second)
      if (!Within.contains(Path.In) || !Path.passesThrough(*Caller))
        Run.Queue.emplace_back(Lifted, Caller);
}

/// Whether \p At calls a method of an object in a field, which may be of many
/// classes. Who does not know its class does not know what it holds.
static bool isOfAnyClass(const Program &Code, const Function &In,
                         const Site &At) {
  return At.Made->Target != NoValue && At.Made->Callee->HasObject &&
         At.Arguments.front()->is(Op::Select) &&
         Code.targets(*At.Made, In).size() > budget::MaxEnteredTargets;
}

/// Whether \p At is one of so many targets of a call that it is a mere guess.
static bool isGuessedTarget(AnalysisContext &Ctx, const Function &In,
                            const Site &At) {
  Term Target = Ctx.T.function(At.Target->Interface->Id);
  return At.Made->Target != NoValue &&
         Ctx.Code.targets(*At.Made, In).size() > budget::MaxLikelyTargets &&
         any_of(conjunctsOf(At.Before.Condition), [&](Term Test) {
           return Test->isComparison() && is_contained(Test->Operands, Target);
         });
}

void Search::liftToCaller(QueryState &Run, const SinkPath &Path,
                          const Function &Caller) {
  // Nothing is left to learn of an origin, unless callers may be others.
  const auto IsSpent = [&] {
    return Path.Settled ? Run.Origins.contains(Path.Settled->In)
                        : Run.Origins.contains(&Caller) &&
                              Ctx.Code.callers(Caller).empty();
  };
  if (IsSpent() || isOverBudget(Run, Caller))
    return;
  const Execution &Of = execution(Caller, /*ToTheEnd=*/false);
  if (any_of(Caller.Calls, [&](const Call &Made) {
        return Of.CutAt <= Made.Position &&
               is_contained(Ctx.Code.reaches(Made, Caller), Path.In);
      }))
    Run.cut(IncompleteReason::StepBudget, Caller);
  // A closure's handover stands for its calls where none is in sight.
  const bool IsCalled = IsEntry(*Path.In) || Ctx.Code.isTarget(*Path.In) ||
                        any_of(Of.Sites, [&](const Site &At) {
                          return At.Target == Path.In && !At.IsHandover;
                        });
  std::set<std::pair<const Call *, SmallVector<Term, 4>>> EarlierRounds;
  for (const Site &At : Of.Sites) {
    if (At.Target != Path.In || (At.IsHandover && IsCalled) || IsSpent())
      continue;
    if (isOverBudget(Run, Caller))
      return;
    const SinkPath *Rest = isOfAnyClass(Ctx.Code, Caller, At)
                               ? withUnknownObject(Run, Path)
                               : &Path;
    if (!Rest)
      continue;
    std::unique_ptr<Substitution> &Known = Substitutions[&At];
    if (!Known) {
      Known = std::make_unique<Substitution>(Ctx.T, At.Before.Objects, Steps);
      for (const auto [Index, Argument] : enumerate(At.Arguments))
        Known->identify(Ctx.T.parameter(Path.In->Index, Index), Argument);
    }
    // Most paths end for their values, so the condition is restated last.
    SinkPath Longer = Rest->after(Caller, At.Before.Condition, *Known);
    Longer.NextCall = At.Made;
    Longer.DoubtsLiterals |= !Path.Settled && isGuessedTarget(Ctx, Caller, At);
    append_range(Longer.LaterRounds, At.LaterRounds);
    // A recursion would ask the same of ever further objects.
    if (Within.contains(Path.In) && forget(Longer, [&](Term Place) {
          return isInput(Place) && isBehind(Ctx.T, Place, 1);
        }))
      noteLeads(Run, Path);
    const SmallVector<Term, 4> Values = Longer.Values;
    if (EarlierRounds.contains({At.Made, Values}))
      continue;
    for (SinkPath *Kept : offer(Run, std::move(Longer), Of, *Known)) {
      EarlierRounds.insert({At.Made, Values});
      visit(Run, *Kept);
    }
  }
}

} // namespace backend_tidy::flow
