#include "checks/engine/Search.h"

#include "checks/engine/Fields.h"
#include "checks/engine/QueryState.h"
#include "checks/support/Budget.h"
#include "checks/symbolic/Substitution.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace backend_tidy::flow {

Search::Search(AnalysisContext &Ctx, const Solver &Solve,
               ArrayRef<const Function *> Within, Predicate IsEntry,
               std::deque<SinkPath> &Paths)
    : Ctx(Ctx), Solve(Solve), Within(Within.begin(), Within.end()),
      IsEntry(std::move(IsEntry)), Paths(Paths) {
  set_union(LeadsToSink, Within);
}

Search::~Search() = default;

void Search::expect(const SinkQuery &Wanted) {
  SinkCalls.insert(Wanted.From.Made);
  for (const SinkPath *Path : Wanted.Arriving)
    LeadsToSink.insert(Path->In);
}

const Summary &Search::summary(const Function &F, bool ToTheEnd) {
  const auto [Last, IsNew] = LastRelevant.try_emplace(&F, 0);
  if (IsNew)
    for (const Call &Made : F.Calls)
      if (SinkCalls.contains(&Made) ||
          any_of(Ctx.Code.reaches(Made, F), [&](const Function *Callee) {
            return LeadsToSink.contains(Callee);
          }))
        Last->second = std::max(Last->second, Made.Position);
  const Value End = ToTheEnd ? NoValue : Last->second;
  std::unique_ptr<Summary> &Known = Summaries[{&F, End}];
  if (!Known) {
    Known = SymbolicExecutor::summarize(Ctx, F, End);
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

QueryResult Search::search(const SinkQuery &Wanted, PathChecker &Checker) {
  QueryState Run{Wanted, Checker};
  const uint64_t Before = spent();
  // Each search leaves half of what is left to those after it. One that its
  // callees have found hard would be as hard in each of their callers.
  const uint64_t Used = Before + (2 * Wanted.StepsBelow);
  const uint64_t Left =
      budget::ComponentSteps - std::min<uint64_t>(Used, budget::ComponentSteps);
  Run.Limit = Before + std::max<uint64_t>(Left / 2, budget::MinQuerySteps);
  if (const auto [In, Made] = Wanted.From; Within.contains(In)) {
    const Summary &Start = summary(*In, /*ToTheEnd=*/false);
    if (Start.CutAt <= Made->Position)
      Run.cut(IncompleteReason::StepBudget, *In);
    for (const Site &At : Start.Sites)
      if (At.Made == Made && !At.Target)
        if (SinkPath *Path = offer(Run,
                                   {In,
                                    Made,
                                    nullptr,
                                    At.Before.Condition,
                                    Checker.observe(At),
                                    {},
                                    At.LaterRounds},
                                   Start))
          visit(Run, *Path);
  }
  for (const SinkPath *Path : Wanted.Arriving)
    queueCallers(Run, *Path);

  // Past the budget, each path that is left still notes its cutoff.
  for (bool IsPastField = false; !Run.Queue.empty() || !Run.Ended.empty();) {
    IsPastField |= Run.Queue.empty() && !Wanted.Field.empty();
    if (IsPastField && (Wanted.HasOrigin || !Run.Origins.empty()))
      Run.Limit = std::min(Run.Limit, spent() + budget::FurtherOriginSteps);
    if (Run.Queue.empty()) {
      liftToWriters(Run, *Run.Ended.front());
      Run.Ended.pop_front();
    } else {
      const auto [Path, Caller] = Run.Queue.front();
      Run.Queue.pop_front();
      liftToCaller(Run, *Path, *Caller);
    }
  }
  Run.Out.Steps = spent() - Before;
  return std::move(Run.Out);
}

void Search::noteDeadEnd(QueryState &Run, DeadEnd::Cause Why,
                         const SinkPath &Path) {
  constexpr std::array Causes{"no caller can give evidence of the fault",
                              "no fault, unless a field's writers give one",
                              "code that did not parse may call it",
                              "it is private, and nothing calls it"};
  Log.outcome(Path, Causes.at(Why));
  if (Ctx.Explains && !Path.MergedIn)
    Run.Out.DeadEnds.push_back(
        {Why, Path,
         &summary(*Path.In, /*ToTheEnd=*/!Path.fieldsPassed().empty())});
}

bool Search::makeRoom(QueryState &Run, SinkPath &Path) {
  const QueryState::TermsIn Relevant{Path.In,
                                     Path.valuesAndTheirConditions(Ctx.T)};
  unsigned &Count = Run.Count[Path.In];
  // A path that says the same of the values as others adds little to them.
  if (Path.MergedIn || (!Run.RelevantSeen.insert(Relevant).second &&
                        Count >= budget::MaxAlikePaths)) {
    if (!Path.MergedIn)
      Path.MergedIn = Path.In;
    Path.Condition = conditionsOn(Ctx.T, Path.Condition, Path.Values);
    if (Run.Merged.size() < budget::MaxMergedPaths ||
        Run.Merged.contains(Relevant))
      return Run.Merged.insert(Relevant).second;
  } else if (Count < budget::MaxPaths / (Path.LaterRounds.empty() ? 1 : 2)) {
    // A loop's later rounds mostly repeat its first, and leave room for others.
    ++Count;
    return true;
  }
  Run.cut(IncompleteReason::PathLimit, *Path.In);
  return false;
}

SinkPath *Search::offer(QueryState &Run, SinkPath Path, const Summary &Of) {
  SmallVector<Term, 8> Key(Path.Values.begin(), Path.Values.end());
  const SmallVector<Term> Conditions = conjunctsOf(Path.Condition);
  copy_if(Conditions, std::back_inserter(Key),
          [](Term T) { return T->HasInput; });
  Steps += Conditions.size();
  Log.reached(Path);
  if (Path.Condition->isFalse()) {
    noteDeadEnd(Run, DeadEnd::Impossible, Path);
    return nullptr;
  }
  if (Path.Settled)
    Key.push_back(Ctx.T.function(Path.Settled->In->Interface->Id));
  if (Path.MergedIn)
    Key.push_back(nullptr);
  if (Run.Seen.contains({Path.In, Key})) {
    Log.outcome(Path, "an earlier path says the same");
    return nullptr;
  }
  if (countParts(Path.Values, budget::MaxObservedTerms) >
      budget::MaxObservedTerms) {
    Run.cut(IncompleteReason::PathLimit, *Path.In);
    return nullptr;
  }
  if (!Run.Checker.isPossible(Path)) {
    noteDeadEnd(Run, DeadEnd::Impossible, Path);
    return nullptr;
  }
  Run.Seen.insert({Path.In, Key});
  if (!makeRoom(Run, Path)) {
    Log.outcome(Path, "dropped, as one of too many paths");
    return nullptr;
  }

  DenseSet<Term> Sizes;
  forEachPart(Path.Values, [&](Term Part) {
    if (Part->is(Op::Source))
      Sizes.insert(Part);
  });
  for (const Read &R : Of.Reads)
    if (Sizes.erase(R.Size))
      Path.Reads.push_back(R);
  SinkPath &Kept = Paths.emplace_back(std::move(Path));
  if (!Kept.Settled && !dependsOnCallers(Kept.Values))
    Kept.Settled = &Kept;
  return &Kept;
}

/// Only its own class can call a private method, in a way that is out of sight.
static bool isOpenToOthers(const Program &Code, const Function &F) {
  return F.IsPublic || F.IsOverride ||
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
  queueCallers(Run, Path);
  if (!Ctx.Code.callers(F).empty()) {
    Log.outcome(Path, "its callers decide");
    Run.Out.Open.push_back(&Path);
  }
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

void Search::conclude(QueryState &Run, const SinkPath &Path) {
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
    Run.Ended.push_back(&Path);
}

void Search::queueCallers(QueryState &Run, const SinkPath &Path) {
  if (Path.fieldsPassed().empty()) {
    for (const Function *Caller : Within)
      if (is_contained(Ctx.Code.callees(*Caller), Path.In) &&
          !Path.passesThrough(*Caller))
        Run.Queue.emplace_back(&Path, Caller);
    return;
  }
  // Any function may be a caller now. Going deep first finds an origin before
  // most of them are read.
  FunctionsRead.insert(Path.In);
  const auto Callers = Ctx.Code.lightestCallers(*Path.In);
  for (const Function *Caller : reverse(Callers))
    if (!Path.passesThrough(*Caller))
      Run.Queue.emplace_front(&Path, Caller);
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
  // Only what leads to a sink is executed, unless a field was the way here.
  const bool IsPastField = !Path.fieldsPassed().empty();
  if (IsPastField)
    FunctionsRead.insert(&Caller);
  const Summary &Of = summary(Caller, IsPastField);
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
    std::unique_ptr<Substitution> &Known = Substitutions[&At];
    if (!Known) {
      Known = std::make_unique<Substitution>(Ctx.T, At.Before.Objects, Steps);
      for (const auto [Index, Argument] : enumerate(At.Arguments))
        Known->identify(Ctx.T.parameter(Path.In->Index, Index), Argument);
    }
    SinkPath Longer = Path.after(Ctx.T, Caller, At.Before.Condition, *Known);
    Longer.NextCall = At.Made;
    append_range(Longer.LaterRounds, At.LaterRounds);
    if (EarlierRounds.contains({At.Made, Longer.Values}))
      continue;
    if (SinkPath *Kept = offer(Run, std::move(Longer), Of)) {
      EarlierRounds.insert({At.Made, Kept->Values});
      visit(Run, *Kept);
    }
  }
}

} // namespace backend_tidy::flow
