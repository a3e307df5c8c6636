#include "checks/flow/Search.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>
#include <set>

using namespace llvm;

namespace backend_tidy::flow {

/// Different trails to one sink that are followed up from one function.
constexpr unsigned MaxTrailsPerFunction = 128;
/// Among these, trails that differ only in conditions on other values.
constexpr unsigned MaxAlikeTrails = 6;
/// Fields that one trail may pass through with no call joining its parts.
constexpr unsigned MaxFieldsPerTrail = 3;

struct Search::Tracing {
  explicit Tracing(Suspicion &Suspect) : Suspect(Suspect) {}

  Suspicion &Suspect;
  std::deque<Trail> Trails; ///< The queue; nothing is ever taken out.
  std::set<std::pair<const Function *, SmallVector<Term, 8>>> Seen, Essences;
  DenseMap<const Function *, unsigned> Count;
  DenseSet<const Function *> Origins;
  /// Trails that ended without a fault, for fields to take further.
  std::deque<const Trail *> Ended;
  DenseSet<Term> FaultyFields;
  DenseMap<Term, unsigned> Readers;
  uint64_t Steps = 0;
  bool HasGaps = false;
};

namespace {

/// Restates terms over one function's inputs in the terms of a point in
/// another.
class Lifting {
public:
  Lifting(Terms &T, const Memory &Objects, uint64_t &Steps)
      : T(T), Objects(Objects), Steps(Steps) {}

  void identify(Term Old, Term New) {
    Done[Old] = New;
    TouchesOnlyInputs &= Old->HasInput;
  }

  Term operator()(Term Root) {
    if (!Root || (TouchesOnlyInputs && !Root->HasInput))
      return Root;
    if (Term Known = Done.lookup(Root))
      return Known;
    ++Steps;
    std::array<Term, 3> Operands = Root->Operands;
    for (Term &Operand : Operands)
      Operand = (*this)(Operand);
    Term Result = Root->is(Op::Contents) ? Objects.load(Operands[0])
                                         : T.rebuild(Root, Operands);
    return Done[Root] = Result;
  }

private:
  Terms &T;
  const Memory &Objects;
  uint64_t &Steps;
  DenseMap<Term, Term> Done;
  bool TouchesOnlyInputs = true;
};

} // namespace

static bool hasInput(Term T) { return T->HasInput; }

static bool passesThrough(const Trail &Way, const Function &F) {
  for (const Trail *Part = &Way; Part; Part = Part->Rest) {
    if (Part->In == &F)
      return true;
    if (!Part->Leaves)
      break;
  }
  return false;
}

static SmallVector<Term> fieldsPassed(const Trail &Way) {
  SmallVector<Term> Passed;
  for (const Trail *Part = &Way; Part; Part = Part->Rest)
    if (Part->Field)
      Passed.push_back(Part->Field);
  return Passed;
}

/// \p Way, with each term passed through \p Restate, after a step in \p In.
static Trail extend(Terms &T, const Trail &Way, const Function &In,
                    Term Reached, function_ref<Term(Term)> Restate) {
  Trail Longer = Way;
  Longer.In = &In;
  Longer.Rest = &Way;
  Longer.Field = nullptr;
  Longer.Condition = T.both(Reached, Restate(Way.Condition));
  for (Term &Observed : Longer.Values)
    Observed = Restate(Observed);
  for (Read &R : Longer.Reads)
    R.Size = Restate(R.Size);
  return Longer;
}

Search::Search(World &W, ArrayRef<Sink> Sinks, Predicate IsEntry)
    : W(W), IsEntry(std::move(IsEntry)) {
  SmallVector<const Function *> Work;
  for (const Sink &S : Sinks) {
    SinkCalls.insert(S.Made);
    Work.push_back(S.In);
  }
  while (!Work.empty())
    if (const Function *F = Work.pop_back_val(); LeadsToSink.insert(F).second)
      append_range(Work, W.Code.callers(*F));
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

bool Search::trace(const Sink &From, Suspicion &Suspect, const Solver &Solve) {
  Tracing Run(Suspect);
  const uint64_t SpentBefore = Solve.spent() + W.T.spent();
  const Summary &Start = summary(*From.In);
  Run.HasGaps = Start.IsCutShort;
  for (const Site &At : Start.Sites)
    if (At.Made == From.Made && !At.Target)
      offer(Run,
            {From.In, From.Made, nullptr, At.Before.Condition,
             Suspect.observe(At)},
            Start);
  uint64_t Limit = W.Limits.Sink;
  for (size_t Next = 0; Next < Run.Trails.size() || !Run.Ended.empty();) {
    const uint64_t Spent =
        Run.Steps + Solve.spent() + W.T.spent() - SpentBefore;
    if (Spent > Limit)
      return Limit < W.Limits.Sink;
    // Once a fault is known and every chain of calls has been followed, origins
    // that only a field leads to are worth a little more work, and no warning.
    if (Next == Run.Trails.size() && !Run.Origins.empty())
      Limit = std::min(Limit, Spent + W.Limits.FurtherOrigins);
    if (Next < Run.Trails.size()) {
      visit(Run, Run.Trails[Next++]);
    } else {
      liftToWriters(Run, *Run.Ended.front());
      Run.Ended.pop_front();
    }
  }
  // A sink that is reported has the user's attention already.
  return !Run.HasGaps || !Run.Origins.empty();
}

void Search::offer(Tracing &Run, Trail Way, const Summary &Of) {
  if (Way.Condition->isFalse())
    return;
  SmallVector<Term, 8> Key(Way.Values.begin(), Way.Values.end());
  SmallVector<Term> Conditions;
  collectConjuncts(Way.Condition, Conditions);
  copy_if(Conditions, std::back_inserter(Key), hasInput);
  Run.Steps += Conditions.size();
  if (Way.Settled)
    Key.push_back(W.T.function(Way.Settled->In->Interface->Id));
  if (Run.Seen.contains({Way.In, Key}) || !Run.Suspect.isPossible(Way))
    return;
  Run.Seen.insert({Way.In, Key});
  // A trail that says the same of the values as others adds little to them.
  SmallVector<Term, 8> Essence(Way.Values.begin(), Way.Values.end());
  collectConjuncts(conditionsOn(W.T, Way.Condition, Way.Values), Essence);
  const bool IsNew = Run.Essences.insert({Way.In, Essence}).second;
  if (Run.Count[Way.In] >= (IsNew ? MaxTrailsPerFunction : MaxAlikeTrails)) {
    Run.HasGaps |= IsNew;
    return;
  }
  ++Run.Count[Way.In];

  DenseSet<Term> Sizes;
  walk(Way.Values, [&](Term Part) {
    if (Part->is(Op::Source))
      Sizes.insert(Part);
    return Part->Kind >= Op::Source;
  });
  for (const Read &R : Of.Reads)
    if (Sizes.erase(R.Size))
      Way.Reads.push_back(R);
  Trail &Kept = Run.Trails.emplace_back(std::move(Way));
  if (!Kept.Settled && !dependsOnCallers(Kept.Values))
    Kept.Settled = &Kept;
}

/// Whether every path to \p F starts in a function that is an origin already.
bool Search::isExhausted(Tracing &Run, const Function &F) {
  if (Run.Origins.empty())
    return false;
  SmallSetVector<const Function *, 16> Above;
  Above.insert(&F);
  for (size_t I = 0; I < Above.size(); ++I, ++Run.Steps) {
    const Function &Next = *Above[I];
    if ((IsEntry(Next) || W.Code.isUncalled(Next)) &&
        !Run.Origins.contains(&Next))
      return false;
    Above.insert_range(W.Code.callers(Next));
  }
  return true;
}

void Search::visit(Tracing &Run, const Trail &Way) {
  if (Way.Settled && Run.Origins.contains(Way.Settled->In))
    return;
  const Function &F = *Way.In;
  if (!Way.Settled && isExhausted(Run, F))
    return;
  const bool IsFinal = Way.Settled && !Way.Condition->HasInput;
  if (IsFinal || IsEntry(F) ||
      (W.Code.isUncalled(F) && !W.Code.mayHaveUnparsedCaller(F)))
    conclude(Run, Way);
  if (!IsFinal)
    liftToCallers(Run, Way);
}

void Search::conclude(Tracing &Run, const Trail &Way) {
  const Function *Origin = Way.origin().In;
  if (Run.Origins.contains(Origin))
    return;
  DenseMap<Term, Term> Unsettled;
  walk(Way.Condition, [&](Term Part) {
    if (Part->is(Op::Identical))
      Unsettled[Part] = W.T.False;
    return Part->Kind >= Op::Source;
  });
  Trail Final = Way;
  if (!Unsettled.empty())
    Final.Condition = W.T.replace(Way.Condition, std::move(Unsettled));
  const Truth Found = Run.Suspect.conclude(Final);
  Run.HasGaps |= Found == Truth::Undecided;
  if (Found != Truth::Yes) {
    Run.Ended.push_back(&Way);
    return;
  }
  Run.Origins.insert(Origin);
  Run.FaultyFields.insert_range(fieldsPassed(Way));
}

void Search::liftToCallers(Tracing &Run, const Trail &Way) {
  std::vector<std::pair<const Function *, const Site *>> Calls;
  for (const Function *Caller : W.Code.callers(*Way.In)) {
    if (passesThrough(Way, *Caller) ||
        (!Way.Settled && isExhausted(Run, *Caller)))
      continue;
    // Only what leads to a sink is executed, unless a field was the way here.
    const Summary &Of = summary(*Caller, !LeadsToSink.contains(Way.In));
    Run.HasGaps |= Of.IsCutShort;
    for (const Site &At : Of.Sites)
      if (At.Target == Way.In)
        Calls.emplace_back(Caller, &At);
  }
  // A closure's handover stands for its calls where none is in sight.
  const bool IsCalled = IsEntry(*Way.In) || any_of(Calls, [](const auto &C) {
                          return !C.second->IsHandover;
                        });
  std::set<std::pair<const Call *, SmallVector<Term, 4>>> EarlierRounds;
  for (const auto &[Caller, At] : Calls) {
    if (At->IsHandover && IsCalled)
      continue;
    Lifting Lift(W.T, At->Before.Objects, Run.Steps);
    for (const auto [Index, Argument] : enumerate(At->Arguments))
      Lift.identify(W.T.parameter(Way.In->Index, Index), Argument);
    Trail Longer = extend(W.T, Way, *Caller, At->Before.Condition, Lift);
    Longer.Leaves = At->Made;
    if (EarlierRounds.contains({At->Made, Longer.Values}))
      continue;
    const size_t Before = Run.Trails.size();
    offer(Run, std::move(Longer),
          summary(*Caller, !LeadsToSink.contains(Way.In)));
    if (Run.Trails.size() != Before)
      EarlierRounds.insert({At->Made, Run.Trails.back().Values});
  }
}

void Search::liftToWriters(Tracing &Run, const Trail &Way) {
  const SmallVector<Term> Passed = fieldsPassed(Way);
  if (Passed.size() >= MaxFieldsPerTrail)
    return;
  Terms &T = W.T;
  for (Term Field : keptFieldsIn(W, Way.Values)) {
    Term Key = (*Field)[1];
    // Another reader of a faulty field would only find the same origins.
    if (is_contained(Passed, Key) || Run.FaultyFields.contains(Key))
      continue;
    if (++Run.Readers[Key] > (Run.Origins.empty() ? MaxTrailsPerFunction : 1)) {
      Run.HasGaps = true;
      continue;
    }
    for (const Function *Writer : writersOf(W.Code, T.text(Key))) {
      const Summary &Of = summary(*Writer, /*ToTheEnd=*/true);
      Run.HasGaps |= Of.IsCutShort;
      if (!Of.Exit)
        continue;
      Term Self = T.parameter(Writer->Index, 0);
      Term Left = Of.Exit->Objects.load(Self);
      if (T.select(Left, Key) == T.select(T.contents(Self), Key))
        continue;
      Lifting Lift(T, Of.Exit->Objects, Run.Steps);
      Lift.identify((*Field)[0], Left);
      Trail Longer = extend(T, Way, *Writer, Of.Exit->Condition, Lift);
      Longer.Leaves = nullptr;
      Longer.Settled = nullptr;
      Longer.Field = Key;
      offer(Run, std::move(Longer), Of);
    }
  }
}

} // namespace backend_tidy::flow
