#include "checks/engine/Search.h"

#include "checks/engine/Fields.h"
#include "checks/engine/QueryState.h"
#include "checks/support/Budget.h"
#include "checks/symbolic/Shape.h"
#include "checks/symbolic/Substitution.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace backend_tidy::flow {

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

/// The short conjuncts of \p Condition that have a variable of \p Values.
static Term guardsOn(Terms &T, ArrayRef<Term> Short, ArrayRef<Term> Values) {
  Term All = T.True;
  for (Term Conjunct : Short)
    All = T.both(All, Conjunct);
  return conditionsOn(T, All, Values);
}

std::vector<Search::Cause>
Search::causesOf(QueryState &Run, const SinkPath &Path, Detail Level) {
  Terms &T = Ctx.T;
  SmallVector<Term> Short = conjunctsOf(Path.Condition);
  erase_if(Short, [](Term One) { return One->Written > budget::MaxAtomTerms; });
  std::vector<Cause> Causes;
  for (SmallVector<Term, 4> &Values : Run.Checker.causesOf(Path, Level)) {
    Term Guards = guardsOn(T, Short, Values);
    const bool IsLiteral =
        all_of(Values, [](Term One) { return operandsIn(One).empty(); });
    SmallVector<Term, 8> Key(Values.begin(), Values.end());
    Key.push_back(Level == Detail::Operands && !Path.Settled ? nullptr
                                                             : Guards);
    Key.push_back(Path.Settled ? T.function(Path.Settled->In->Interface->Id)
                               : nullptr);
    Causes.push_back({std::move(Values), Key.end()[-2] ? Guards : T.True,
                      shapeOf(T, Key,
                              {.IgnoresDependencies = true,
                               .IgnoresChoosers = !IsLiteral})});
  }
  return Causes;
}

SmallVector<SinkPath, 1> Search::makeRoom(QueryState &Run, SinkPath Path) {
  QueryState::Room &Here = Run.Rooms[Path.In];
  std::vector<Cause> Causes =
      causesOf(Run, Path,
               Here.Merged.size() < budget::MaxExactCauses ? Detail::Arithmetic
                                                           : Detail::Operands);
  if (!Path.MergedIn) {
    bool IsNew = false;
    for (const Cause &One : Causes)
      IsNew |= Here.Causes.insert(One.Shape).second;
    // A loop's later rounds mostly repeat its first, and leave room for others.
    if (Here.Paths <
        (IsNew ? budget::MaxPaths / (Path.LaterRounds.empty() ? 1 : 2)
               : budget::MaxAlikePaths)) {
      ++Here.Paths;
      return {std::move(Path)};
    }
    Path.MergedIn = Path.In;
  }
  SmallVector<SinkPath, 1> Merged;
  for (Cause &One : Causes) {
    if (!Here.Merged.insert(One.Shape).second)
      continue;
    if (Here.Merged.size() > budget::MaxMergedPaths) {
      Run.cut(IncompleteReason::PathLimit, *Path.In);
      break;
    }
    Path.Values = std::move(One.Values);
    Path.Condition = One.Guards;
    Merged.push_back(Path);
  }
  if (Merged.empty())
    Log.outcome(Path, "a merged path stands for it");
  return Merged;
}

/// Whether \p Sliced has each conjunct of \p Exact that a caller may settle.
static bool keepsOpenTests(Term Exact, Term Sliced) {
  const SmallVector<Term> Kept = conjunctsOf(Sliced);
  return all_of(conjunctsOf(Exact), [&](Term Test) {
    return !Test->HasInput || is_contained(Kept, Test);
  });
}

SmallVector<SinkPath *, 1> Search::offer(QueryState &Run, SinkPath Path,
                                         const Execution &Of,
                                         function_ref<Term(Term)> Restate) {
  const auto AddRest = [&] {
    if (Path.Rest)
      Path.Condition =
          Ctx.T.both(Path.Condition, Restate(Path.Rest->Condition));
  };
  const SmallVector<Term, 4> Unpruned = Path.Values;
  trustPassedFields(Path);
  Run.Checker.prune(Path);
  if (all_of(Path.Values, std::mem_fn(&Node::isFixed)) &&
      !Run.Checker.isPossible(Path)) {
    if (Ctx.Explains) {
      Path.Values = Unpruned;
      AddRest();
      Log.reached(Path);
      noteDeadEnd(Run, DeadEnd::Impossible, Path);
    }
    return {};
  }
  AddRest();
  Widen.renew();
  const SmallVector<Term, 4> Pruned = Path.Values;
  for (Term &Observed : Path.Values)
    Observed = Widen.value(Observed);
  if (Path.Values != Pruned)
    Run.Checker.prune(Path);
  Term Exact = Path.Condition;
  Path.Condition = Widen.slice(Exact, Path.Values, budget::MaxConditionTerms);
  if (Path.Condition != Exact && !Path.Settled && dependsOnCallers(Path.Values))
    Path.DoubtsLiterals |= !keepsOpenTests(Exact, Path.Condition);
  for (Term &Test : Path.LaterRounds)
    Test = Widen.value(Test);
  SmallVector<Term, 8> Key(Path.Values.begin(), Path.Values.end());
  const SmallVector<Term> Conditions = conjunctsOf(Path.Condition);
  copy_if(Conditions, std::back_inserter(Key),
          [](Term T) { return T->HasInput; });
  Steps += Conditions.size();
  Log.reached(Path);
  if (Path.Condition->isFalse()) {
    noteDeadEnd(Run, DeadEnd::Impossible, Path);
    return {};
  }
  if (Path.Settled)
    Key.push_back(Ctx.T.function(Path.Settled->In->Interface->Id));
  if (Path.MergedIn)
    Key.push_back(nullptr);
  const QueryState::TermsIn Shape{Path.In, shapeOf(Ctx.T, Key)};
  if (Run.Seen.contains(Shape)) {
    Log.outcome(Path, "an earlier path says the same");
    return {};
  }
  if (!Run.Checker.isPossible(Path)) {
    noteDeadEnd(Run, DeadEnd::Impossible, Path);
    return {};
  }
  Run.Seen.insert(Shape);
  for (Term Field : keptFieldsIn(Ctx, Path.Values))
    Run.Out.FieldsMet.emplace(Ctx.T.keyOf(Field));

  DenseSet<Term> Sizes;
  forEachPart(Path.Values, [&](Term Part) {
    if (Part->is(Op::Source))
      Sizes.insert(Part);
  });
  for (const Read &R : Of.Reads)
    if (Sizes.erase(R.Size))
      Path.Reads.push_back(R);
  SmallVector<SinkPath *, 1> Kept;
  const bool Settles = !Path.Settled && !dependsOnCallers(Path.Values);
  for (SinkPath &One : makeRoom(Run, std::move(Path))) {
    Kept.push_back(&Paths.emplace_back(std::move(One)));
    if (Settles)
      Kept.back()->Settled = Kept.back();
  }
  return Kept;
}

/// Whether code that is out of sight can call \p F.
static bool isOpenToOthers(const Program &Code, const Function &F) {
  return !F.IsInternal || F.IsOverride ||
         (!F.Interface->HasObject && Code.isAddressTaken(F));
}

void Search::visit(QueryState &Run, SinkPath &Path) {
  const Function &F = *Path.In;
  const bool IsFinal = Path.Settled && !Path.Condition->HasInput;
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

SmallVector<const SinkPath *, 1> Search::throughSlot(QueryState &Run,
                                                     const SinkPath &Path) {
  bool HasSource = false;
  forEachPart(Path.Values, [&](Term Part) {
    HasSource |= Part->is(Op::Source) && isInput(Part) && !keptField(Ctx, Part);
  });
  if (!Path.In->IsOverride || Path.Settled || HasSource)
    return {&Path};
  QueryState::Slot &Shared = Run.Slots[Path.In->Interface->baseName()];
  if (Shared.Overrides.size() < budget::MaxExactOverrides)
    Shared.Overrides.insert(Path.In);
  if (Shared.Overrides.contains(Path.In))
    return {&Path};
  SmallVector<const SinkPath *, 1> Merged;
  for (SmallVector<Term, 4> &Values :
       Run.Checker.causesOf(Path, Detail::Operands)) {
    SmallVector<Term, 8> Key(Values.begin(), Values.end());
    // Only overrides with the same callers can stand for each other.
    for (const Function *Caller : CallersWithin.find(Path.In)->second)
      Key.push_back(Ctx.T.function(Caller->Interface->Id));
    if (!Shared.Causes
             .insert(shapeOf(Ctx.T, Key,
                             {.IgnoresDependencies = true,
                              .IgnoresChoosers = true,
                              .IgnoresOwners = true}))
             .second)
      continue;
    SinkPath &One = Paths.emplace_back(Path);
    One.Values = std::move(Values);
    One.Condition = Ctx.T.True;
    if (!One.MergedIn)
      One.MergedIn = Path.In;
    Merged.push_back(&One);
  }
  return Merged;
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
