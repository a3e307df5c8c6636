#include "checks/flow/Search.h"

#include "checks/flow/Fields.h"
#include "checks/flow/Lifting.h"
#include "checks/flow/Tracing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace backend_tidy::flow {

/// Trails through one function that differ only in conditions on other values.
constexpr unsigned MaxAlikeTrails = 6;

Search::Search(World &W, const Solver &Solve, ArrayRef<const Function *> Within,
               Predicate IsEntry, std::deque<Trail> &Trails)
    : W(W), Solve(Solve), Within(Within.begin(), Within.end()),
      IsEntry(std::move(IsEntry)), Trails(Trails) {
  set_union(LeadsToSink, Within);
}

Search::~Search() = default;

void Search::expect(const Pursuit &Wanted) {
  SinkCalls.insert(Wanted.From.Made);
  for (const Trail *Way : Wanted.Arriving)
    LeadsToSink.insert(Way->In);
}

const Summary &Search::summary(const Function &F, bool ToTheEnd) {
  const auto [Last, IsNew] = LastRelevant.try_emplace(&F, 0);
  if (IsNew)
    for (const Call &Made : F.Calls)
      if (SinkCalls.contains(&Made) ||
          any_of(W.Code.reaches(Made, F), [&](const Function *Callee) {
            return LeadsToSink.contains(Callee);
          }))
        Last->second = std::max(Last->second, Made.Position);
  const Value End = ToTheEnd ? NoValue : Last->second;
  std::unique_ptr<Summary> &Known = Summaries[{&F, End}];
  if (!Known)
    Known = Machine::summarize(W, F, End);
  return *Known;
}

bool Search::isOverBudget(Tracing &Run, const Function &In) const {
  const bool IsOver = spent() > Run.Limit;
  if (IsOver)
    Run.cut(GapKind::StepBudget, In);
  return IsOver;
}

Traced Search::trace(const Pursuit &Wanted, Suspicion &Suspect) {
  Tracing Run{Wanted, Suspect};
  const uint64_t Before = spent();
  // Each search leaves half of what is left to those after it. One that its
  // callees have found hard would be as hard in each of their callers.
  const uint64_t Used = Before + (2 * Wanted.StepsBelow);
  const uint64_t Left = W.Limits.Part - std::min<uint64_t>(Used, W.Limits.Part);
  Run.Limit = Before + std::max<uint64_t>(Left / 2, W.Limits.Least);
  if (const auto [In, Made] = Wanted.From; Within.contains(In)) {
    const Summary &Start = summary(*In, /*ToTheEnd=*/false);
    if (Start.CutAt <= Made->Position)
      Run.cut(GapKind::StepBudget, *In);
    for (const Site &At : Start.Sites)
      if (At.Made == Made && !At.Target)
        if (Trail *Way = offer(Run,
                               {In,
                                Made,
                                nullptr,
                                At.Before.Condition,
                                Suspect.observe(At),
                                {},
                                At.LaterRounds},
                               Start))
          visit(Run, *Way);
  }
  for (const Trail *Way : Wanted.Arriving)
    queueCallers(Run, *Way);

  // Past the budget, each trail that is left still notes its cut.
  while (!Run.Queue.empty() || !Run.Ended.empty())
    if (Run.Queue.empty()) {
      liftToWriters(Run, *Run.Ended.front());
      Run.Ended.pop_front();
    } else {
      const auto [Way, Caller] = Run.Queue.front();
      Run.Queue.pop_front();
      liftToCaller(Run, *Way, *Caller);
    }
  Run.Out.Steps = spent() - Before;
  return std::move(Run.Out);
}

void Search::noteDeadEnd(Tracing &Run, DeadEnd::Cause Why, const Trail &Way) {
  if (W.Explains && !Way.MergedIn)
    Run.Out.DeadEnds.push_back(
        {Why, Way,
         &summary(*Way.In, /*ToTheEnd=*/!Way.fieldsPassed().empty())});
}

bool Search::makeRoom(Tracing &Run, Trail &Way) {
  const Tracing::TermsIn Essence{Way.In, Way.essence(W.T)};
  unsigned &Count = Run.Count[Way.In];
  // A trail that says the same of the values as others adds little to them.
  if (Way.MergedIn ||
      (!Run.Essences.insert(Essence).second && Count >= MaxAlikeTrails)) {
    if (!Way.MergedIn)
      Way.MergedIn = Way.In;
    Way.Condition = conditionsOn(W.T, Way.Condition, Way.Values);
    if (Run.Merged.size() < W.Limits.Trails || Run.Merged.contains(Essence))
      return Run.Merged.insert(Essence).second;
  } else if (Count < W.Limits.Trails / (Way.LaterRounds.empty() ? 1 : 2)) {
    // A loop's later rounds mostly repeat its first, and leave room for others.
    ++Count;
    return true;
  }
  Run.cut(GapKind::PathLimit, *Way.In);
  return false;
}

Trail *Search::offer(Tracing &Run, Trail Way, const Summary &Of) {
  SmallVector<Term, 8> Key(Way.Values.begin(), Way.Values.end());
  const SmallVector<Term> Conditions = conjunctsOf(Way.Condition);
  copy_if(Conditions, std::back_inserter(Key),
          [](Term T) { return T->HasInput; });
  Steps += Conditions.size();
  if (Way.Condition->isFalse()) {
    noteDeadEnd(Run, DeadEnd::Impossible, Way);
    return nullptr;
  }
  if (Way.Settled)
    Key.push_back(W.T.function(Way.Settled->In->Interface->Id));
  if (Way.MergedIn)
    Key.push_back(nullptr);
  if (Run.Seen.contains({Way.In, Key}))
    return nullptr;
  if (countParts(Way.Values, W.Limits.Values) > W.Limits.Values) {
    Run.cut(GapKind::PathLimit, *Way.In);
    return nullptr;
  }
  if (!Run.Suspect.isPossible(Way)) {
    noteDeadEnd(Run, DeadEnd::Impossible, Way);
    return nullptr;
  }
  Run.Seen.insert({Way.In, Key});
  if (!makeRoom(Run, Way))
    return nullptr;

  DenseSet<Term> Sizes;
  forEachPart(Way.Values, [&](Term Part) {
    if (Part->is(Op::Source))
      Sizes.insert(Part);
  });
  for (const Read &R : Of.Reads)
    if (Sizes.erase(R.Size))
      Way.Reads.push_back(R);
  Trail &Kept = Trails.emplace_back(std::move(Way));
  if (!Kept.Settled && !dependsOnCallers(Kept.Values))
    Kept.Settled = &Kept;
  return &Kept;
}

/// Only its own class can call a private method, in a way that is out of sight.
static bool isOpenToOthers(const Program &Code, const Function &F) {
  return F.IsPublic || F.IsOverride ||
         (!F.Interface->HasObject && Code.isAddressTaken(F));
}

void Search::visit(Tracing &Run, Trail &Way) {
  const Function &F = *Way.In;
  const bool IsFinal = Way.Settled && !Way.Condition->HasInput;
  const bool IsStart = IsFinal || IsEntry(F);
  if (!IsStart && !W.Code.unparsedCallers(F).empty()) {
    noteDeadEnd(Run, DeadEnd::UnparsedCaller, Way);
    // Unless callers can change the values, they can only add guards.
    if (!Way.Settled)
      Run.cut(GapKind::UnparsedCaller, F);
    else if (Run.Suspect.judge(Way) != Truth::No)
      Run.Out.Cuts.insert(
          {GapKind::UnparsedCaller, F.Where, F.Where, Way.origin().In->Where});
  } else if (IsStart || (W.Code.isUncalled(F) && isOpenToOthers(W.Code, F))) {
    conclude(Run, Way);
  } else if (W.Code.isUncalled(F)) {
    noteDeadEnd(Run, DeadEnd::UnseenCaller, Way);
  }
  if (IsFinal || (Way.Settled && Run.Origins.contains(Way.Settled->In)))
    return;
  queueCallers(Run, Way);
  if (!W.Code.callers(F).empty())
    Run.Out.Open.push_back(&Way);
}

/// The last call of undeclared code before a step of \p Way, if it has one.
static const Call *lastUndeclaredCall(const Trail &Way) {
  for (const Call &Made : reverse(Way.In->Calls))
    if (Made.Callee->IsUndeclared &&
        (!Way.Leaves || Made.Position < Way.Leaves->Position))
      return &Made;
  return Way.Rest ? lastUndeclaredCall(*Way.Rest) : nullptr;
}

/// Why a rule could not decide \p Way.
static Cut undecided(const Trail &Way) {
  Cut Made{GapKind::SolverLimit, Way.In->Where, Way.where(),
           Way.origin().In->Where};
  SmallVector<Term, 4> Asked = Way.Values;
  Asked.push_back(Way.Condition);
  for (Term Unread : unreadIn(Asked)) {
    if (rootOf(Unread)->Why == Ignorance::Undeclared) {
      const Call *Last = lastUndeclaredCall(Way);
      return {GapKind::UndeclaredCode, Made.In, Last ? Last->Where : Made.Where,
              Made.Suspect};
    }
    Made.Kind = GapKind::StepBudget;
  }
  return Made;
}

void Search::conclude(Tracing &Run, const Trail &Way) {
  const Function *Origin = Way.origin().In;
  if (Run.Origins.contains(Origin))
    return;
  DenseMap<Term, Term> Unsettled;
  forEachPart(Way.Condition, [&](Term Part) {
    if (Part->is(Op::Identical))
      Unsettled[Part] = W.T.False;
  });
  Trail Final = Way;
  if (!Unsettled.empty())
    Final.Condition = W.T.replace(Way.Condition, std::move(Unsettled));
  const Truth Found =
      Way.MergedIn ? Run.Suspect.judge(Final) : Run.Suspect.conclude(Final);
  if (Found == Truth::Undecided)
    Run.Out.Cuts.insert(undecided(Final));
  else if (Found == Truth::No)
    noteDeadEnd(Run, DeadEnd::NoFault, Final);
  else if (Way.MergedIn)
    Run.Out.Cuts.insert({GapKind::PathLimit, Way.In->Where, Way.MergedIn->Where,
                         Origin->Where});
  else
    Run.Origins.insert(Origin);
  if (Found != Truth::Yes)
    Run.Ended.push_back(&Way);
}

void Search::queueCallers(Tracing &Run, const Trail &Way) {
  if (Way.fieldsPassed().empty()) {
    for (const Function *Caller : Within)
      if (is_contained(W.Code.callees(*Caller), Way.In) &&
          !Way.passesThrough(*Caller))
        Run.Queue.emplace_back(&Way, Caller);
    return;
  }
  // Any function may be a caller now. Going deep first finds an origin before
  // most of them are read.
  FunctionsRead.insert(Way.In);
  const auto Callers = W.Code.lightestCallers(*Way.In);
  for (const Function *Caller : reverse(Callers))
    if (!Way.passesThrough(*Caller))
      Run.Queue.emplace_front(&Way, Caller);
}

void Search::liftToCaller(Tracing &Run, const Trail &Way,
                          const Function &Caller) {
  // Nothing is left to learn of an origin, unless callers may be others.
  const auto IsSpent = [&] {
    return Way.Settled ? Run.Origins.contains(Way.Settled->In)
                       : Run.Origins.contains(&Caller) &&
                             W.Code.callers(Caller).empty();
  };
  if (IsSpent() || isOverBudget(Run, Caller))
    return;
  // Only what leads to a sink is executed, unless a field was the way here.
  const bool IsPastField = !Way.fieldsPassed().empty();
  if (IsPastField)
    FunctionsRead.insert(&Caller);
  const Summary &Of = summary(Caller, IsPastField);
  if (any_of(Caller.Calls, [&](const Call &Made) {
        return Of.CutAt <= Made.Position &&
               is_contained(W.Code.reaches(Made, Caller), Way.In);
      }))
    Run.cut(GapKind::StepBudget, Caller);
  // A closure's handover stands for its calls where none is in sight.
  const bool IsCalled = IsEntry(*Way.In) || W.Code.isTarget(*Way.In) ||
                        any_of(Of.Sites, [&](const Site &At) {
                          return At.Target == Way.In && !At.IsHandover;
                        });
  std::set<std::pair<const Call *, SmallVector<Term, 4>>> EarlierRounds;
  for (const Site &At : Of.Sites) {
    if (At.Target != Way.In || (At.IsHandover && IsCalled) || IsSpent())
      continue;
    if (isOverBudget(Run, Caller))
      return;
    std::unique_ptr<Lifting> &Known = Liftings[&At];
    if (!Known) {
      Known = std::make_unique<Lifting>(W.T, At.Before.Objects, Steps);
      for (const auto [Index, Argument] : enumerate(At.Arguments))
        Known->identify(W.T.parameter(Way.In->Index, Index), Argument);
    }
    Trail Longer = Way.after(W.T, Caller, At.Before.Condition, *Known);
    Longer.Leaves = At.Made;
    append_range(Longer.LaterRounds, At.LaterRounds);
    if (EarlierRounds.contains({At.Made, Longer.Values}))
      continue;
    if (Trail *Kept = offer(Run, std::move(Longer), Of)) {
      EarlierRounds.insert({At.Made, Kept->Values});
      visit(Run, *Kept);
    }
  }
}

} // namespace backend_tidy::flow
