#include "checks/flow/Search.h"

#include "checks/flow/Fields.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace backend_tidy::flow {

/// Different trails to one sink that are followed up from one function.
constexpr unsigned MaxTrailsPerFunction = 128;
/// Among these, trails that differ only in conditions on other values.
constexpr unsigned MaxAlikeTrails = 6;
/// Fields that one trail may pass through with no call joining its parts.
constexpr unsigned MaxFieldsPerTrail = 3;

struct Search::Tracing {
  const Pursuit &Wanted;
  Suspicion &Suspect;
  Traced Out = {};
  uint64_t Limit = 0; ///< For Search::spent().
  /// Each trail, with a caller that it is yet to be taken to.
  std::deque<std::pair<const Trail *, const Function *>> Queue = {};
  /// Trails that ended without a fault, for fields to take further.
  std::deque<const Trail *> Ended = {};
  std::set<std::pair<const Function *, SmallVector<Term, 8>>> Seen = {};
  std::set<std::pair<const Function *, SmallVector<Term, 8>>> Essences = {};
  std::map<const Function *, unsigned> Count = {};
  SmallPtrSet<const Function *, 8> Origins = {};
  std::set<StringRef> FaultyFields = {};
  std::map<StringRef, unsigned> Readers = {};
};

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

static bool hasInput(Term T) { return T->HasInput; }

static size_t sizeOf(ArrayRef<Term> Values) {
  size_t Size = 0;
  walk(Values, [&](Term Part) {
    ++Size;
    return Part->Kind >= Op::Source;
  });
  return Size;
}

static bool passesThrough(const Trail &Way, const Function &F) {
  for (const Trail *Part = &Way; Part; Part = Part->Rest) {
    if (Part->In == &F)
      return true;
    if (!Part->Leaves)
      break;
  }
  return false;
}

static SmallVector<StringRef> fieldsPassed(const Trail &Way) {
  SmallVector<StringRef> Passed;
  for (const Trail *Part = &Way; Part; Part = Part->Rest)
    if (!Part->Field.empty())
      Passed.push_back(Part->Field);
  return Passed;
}

/// \p Way, with each term passed through \p Restate, after a step in \p In.
static Trail extend(Terms &T, const Trail &Way, const Function &In,
                    Term Reached, function_ref<Term(Term)> Restate) {
  Trail Longer = Way;
  Longer.In = &In;
  Longer.Rest = &Way;
  Longer.Field.clear();
  Longer.restate(Restate);
  Longer.Condition = T.both(Reached, Longer.Condition);
  return Longer;
}

/// The values, and what the trail says of them.
static SmallVector<Term, 8> essenceOf(Terms &T, const Trail &Way) {
  SmallVector<Term, 8> Essence(Way.Values.begin(), Way.Values.end());
  collectConjuncts(conditionsOn(T, Way.Condition, Way.Values), Essence);
  return Essence;
}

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

Traced Search::trace(const Pursuit &Wanted, Suspicion &Suspect) {
  Tracing Run{Wanted, Suspect};
  const uint64_t Before = spent();
  if (const auto [In, Made] = Wanted.From; Within.contains(In)) {
    const Summary &Start = summary(*In, /*ToTheEnd=*/false);
    Run.Out.HasGaps = Start.IsCutShort;
    for (const Site &At : Start.Sites)
      if (At.Made == Made && !At.Target)
        if (Trail *Way = offer(
                Run,
                {In, Made, nullptr, At.Before.Condition, Suspect.observe(At)},
                Start))
          visit(Run, *Way);
  }
  for (const Trail *Way : Wanted.Arriving)
    queueCallers(Run, *Way);

  // Each search leaves half of what is left to those after it.
  const uint64_t Left =
      W.Limits.Part - std::min<uint64_t>(Before, W.Limits.Part);
  Run.Limit = Before + std::max<uint64_t>(Left / 2, W.Limits.Least);
  for (bool IsInFields = false; !Run.Queue.empty() || !Run.Ended.empty();) {
    IsInFields |= Run.Queue.empty();
    // Origins that only a field leads to, of a fault that is known.
    if (IsInFields && (Wanted.IsReported || !Run.Origins.empty()))
      Run.Limit = std::min(Run.Limit, spent() + W.Limits.FurtherOrigins);
    if (spent() > Run.Limit) {
      Run.Out.HasGaps = true;
      break;
    }
    if (Run.Queue.empty()) {
      liftToWriters(Run, *Run.Ended.front());
      Run.Ended.pop_front();
    } else {
      const auto [Way, Caller] = Run.Queue.front();
      Run.Queue.pop_front();
      liftToCaller(Run, *Way, *Caller);
    }
  }
  Run.Out.Steps = spent() - Before;
  return std::move(Run.Out);
}

void Search::noteDeadEnd(Tracing &Run, DeadEnd::Cause Why, const Trail &Way) {
  if (W.Explains)
    Run.Out.DeadEnds.push_back(
        {Why, Way, &summary(*Way.In, /*ToTheEnd=*/!fieldsPassed(Way).empty())});
}

Trail *Search::offer(Tracing &Run, Trail Way, const Summary &Of) {
  SmallVector<Term, 8> Key(Way.Values.begin(), Way.Values.end());
  SmallVector<Term> Conditions;
  collectConjuncts(Way.Condition, Conditions);
  copy_if(Conditions, std::back_inserter(Key), hasInput);
  Steps += Conditions.size();
  if (Way.Condition->isFalse()) {
    noteDeadEnd(Run, DeadEnd::Impossible, Way);
    return nullptr;
  }
  if (Way.Settled)
    Key.push_back(W.T.function(Way.Settled->In->Interface->Id));
  if (Run.Seen.contains({Way.In, Key}))
    return nullptr;
  if (sizeOf(Way.Values) > W.Limits.Values) {
    Run.Out.HasGaps = true;
    return nullptr;
  }
  if (!Run.Suspect.isPossible(Way)) {
    noteDeadEnd(Run, DeadEnd::Impossible, Way);
    return nullptr;
  }
  Run.Seen.insert({Way.In, Key});
  // A trail that says the same of the values as others adds little to them.
  const bool IsNew = Run.Essences.insert({Way.In, essenceOf(W.T, Way)}).second;
  if (Run.Count[Way.In] >= (IsNew ? MaxTrailsPerFunction : MaxAlikeTrails)) {
    Run.Out.HasGaps |= IsNew;
    return nullptr;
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
  Trail &Kept = Trails.emplace_back(std::move(Way));
  if (!Kept.Settled && !dependsOnCallers(Kept.Values))
    Kept.Settled = &Kept;
  return &Kept;
}

void Search::visit(Tracing &Run, Trail &Way) {
  const Function &F = *Way.In;
  const bool IsFinal = Way.Settled && !Way.Condition->HasInput;
  if (IsFinal || IsEntry(F) ||
      (W.Code.isUncalled(F) && !W.Code.mayHaveUnparsedCaller(F)))
    conclude(Run, Way);
  else if (W.Code.mayHaveUnparsedCaller(F))
    noteDeadEnd(Run, DeadEnd::UnparsedCaller, Way);
  if (IsFinal || (Way.Settled && Run.Origins.contains(Way.Settled->In)))
    return;
  queueCallers(Run, Way);
  if (!W.Code.callers(F).empty())
    Run.Out.Open.push_back(&Way);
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
  Run.Out.HasGaps |= Found == Truth::Undecided;
  if (Found == Truth::No)
    noteDeadEnd(Run, DeadEnd::NoFault, Final);
  if (Found != Truth::Yes) {
    Run.Ended.push_back(&Way);
    return;
  }
  Run.Origins.insert(Origin);
  const SmallVector<StringRef> Passed = fieldsPassed(Way);
  Run.FaultyFields.insert(Passed.begin(), Passed.end());
}

void Search::queueCallers(Tracing &Run, const Trail &Way) {
  if (fieldsPassed(Way).empty()) {
    for (const Function *Caller : Within)
      if (is_contained(W.Code.callees(*Caller), Way.In) &&
          !passesThrough(Way, *Caller))
        Run.Queue.emplace_back(&Way, Caller);
    return;
  }
  // Any function may be a caller now. Going deep first finds an origin before
  // most of them are read.
  FunctionsRead.insert(Way.In);
  const auto Callers = W.Code.lightestCallers(*Way.In);
  for (const Function *Caller : reverse(Callers))
    if (!passesThrough(Way, *Caller))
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
  if (IsSpent())
    return;
  // Only what leads to a sink is executed, unless a field was the way here.
  const bool IsPastField = !fieldsPassed(Way).empty();
  if (IsPastField)
    FunctionsRead.insert(&Caller);
  const Summary &Of = summary(Caller, IsPastField);
  Run.Out.HasGaps |= Of.IsCutShort;
  // A closure's handover stands for its calls where none is in sight.
  const bool IsCalled = IsEntry(*Way.In) || W.Code.isTarget(*Way.In) ||
                        any_of(Of.Sites, [&](const Site &At) {
                          return At.Target == Way.In && !At.IsHandover;
                        });
  std::set<std::pair<const Call *, SmallVector<Term, 4>>> EarlierRounds;
  for (const Site &At : Of.Sites) {
    if (At.Target != Way.In || (At.IsHandover && IsCalled) || IsSpent())
      continue;
    if (spent() > Run.Limit) {
      Run.Out.HasGaps = true;
      return;
    }
    std::unique_ptr<Lifting> &Known = Liftings[&At];
    if (!Known) {
      Known = std::make_unique<Lifting>(W.T, At.Before.Objects, Steps);
      for (const auto [Index, Argument] : enumerate(At.Arguments))
        Known->identify(W.T.parameter(Way.In->Index, Index), Argument);
    }
    Trail Longer = extend(W.T, Way, Caller, At.Before.Condition, *Known);
    Longer.Leaves = At.Made;
    if (EarlierRounds.contains({At.Made, Longer.Values}))
      continue;
    if (Trail *Kept = offer(Run, std::move(Longer), Of)) {
      EarlierRounds.insert({At.Made, Kept->Values});
      visit(Run, *Kept);
    }
  }
}

void Search::liftToWriters(Tracing &Run, const Trail &Way) {
  const SmallVector<StringRef> Passed = fieldsPassed(Way);
  if (Passed.size() >= MaxFieldsPerTrail)
    return;
  const StringRef Followed = Run.Wanted.Field;
  for (Term Field : keptFieldsIn(W, Way.Values)) {
    const StringRef Key = W.T.text((*Field)[1]);
    // Another reader of a faulty field would only find the same origins.
    if (is_contained(Passed, Key) || Run.FaultyFields.contains(Key) ||
        (Passed.empty() && !Followed.empty() && Key != Followed))
      continue;
    if (++Run.Readers[Key] > (Run.Origins.empty() ? MaxTrailsPerFunction : 1)) {
      Run.Out.HasGaps = true;
      continue;
    }
    forEachWriter(Run, Way, Field, [&](Trail Longer, const Summary &Of) {
      Trail *Kept = offer(Run, std::move(Longer), Of);
      if (!Kept)
        return;
      if (!mattersByItself(Run, *Kept))
        Run.Ended.push_back(Kept);
      else if (Followed.empty())
        Run.Out.Fields.insert({(Passed.empty() ? Key : Passed.back()).str(),
                               W.T.shapeOf(essenceOf(W.T, *Kept))});
      else
        visit(Run, *Kept);
    });
  }
}

void Search::forEachWriter(Tracing &Run, const Trail &Way, Term Field,
                           function_ref<void(Trail, const Summary &)> Visit) {
  Terms &T = W.T;
  const StringRef Key = T.text((*Field)[1]);
  FieldsRead.emplace(Key);
  for (const Function *Writer : writersOf(W.Code, Key)) {
    const Summary &Of = summary(*Writer, /*ToTheEnd=*/true);
    Run.Out.HasGaps |= Of.IsCutShort;
    if (!Of.Exit)
      continue;
    Term Self = T.parameter(Writer->Index, 0);
    Term Left = Of.Exit->Objects.load(Self);
    if (T.select(Left, Key) == T.select(T.contents(Self), Key))
      continue;
    Lifting Lift(T, Of.Exit->Objects, Steps);
    Lift.identify((*Field)[0], Left);
    Trail Longer = extend(T, Way, *Writer, Of.Exit->Condition, Lift);
    Longer.Leaves = nullptr;
    Longer.Settled = nullptr;
    Longer.Field = Key;
    Visit(std::move(Longer), Of);
  }
}

/// Whether what a writer leaves can be faulty while the fields that are yet to
/// be followed are sound. Otherwise its callers, which are many, can add
/// nothing.
bool Search::mattersByItself(Tracing &Run, const Trail &Written) {
  DenseMap<Term, Term> Sound;
  for (Term Field : keptFieldsIn(W, Written.Values))
    if (Term Root = rootOf(Field);
        !Root->is(Op::Parameter) ||
        Terms::parameterOwner(Root) != Written.In->Index ||
        W.T.text((*Field)[1]) == Written.Field)
      Sound[Field] = W.T.unknown(Ignorance::Derived);
  if (Sound.empty())
    return true;
  Trail Alone = Written;
  for (Term &Observed : Alone.Values)
    Observed = W.T.replace(Observed, Sound);
  return Run.Suspect.isPossible(Alone);
}

} // namespace backend_tidy::flow
