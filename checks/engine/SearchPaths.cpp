// Decides which paths the search keeps: it prunes, widens and merges them.
#include "checks/engine/Fields.h"
#include "checks/engine/QueryState.h"
#include "checks/symbolic/Shape.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

/// Stands for the origin of \p Path in a key; null while callers decide it.
static Term originOf(Terms &T, const SinkPath &Path) {
  return Path.Settled ? T.function(Path.Settled->In->Interface->Id) : nullptr;
}

std::vector<Search::Cause>
Search::causesOf(QueryState &Run, const SinkPath &Path, Detail Level) {
  Terms &T = Ctx.T;
  Term Short = T.True;
  if (Level == Detail::Arithmetic || Path.Settled)
    for (Term Conjunct : conjunctsOf(Path.Condition))
      if (Conjunct->Written <= budget::MaxAtomTerms)
        Short = T.both(Short, Conjunct);
  std::vector<Cause> Causes;
  for (SmallVector<Term, 4> &Values : Run.Checker.causesOf(Path, Level)) {
    Term Guards = conditionsOn(T, Short, Values);
    const bool IsLiteral =
        all_of(Values, [](Term One) { return operandsIn(One).empty(); });
    SmallVector<Term, 8> Key(Values.begin(), Values.end());
    Key.append({Guards, originOf(T, Path),
                T.constant(Path.DoubtsLiterals && IsLiteral)});
    const uint64_t Shape = shapeOf(
        T, Key, {.IgnoresDependencies = true, .IgnoresChoosers = !IsLiteral});
    Causes.push_back({std::move(Values), Guards, Shape});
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

/// Whether \p Test asks that code out of sight has put a null in a list.
static bool guessesNull(const Terms &T, Term Test) {
  Term Tested = (*Test)[0];
  return Test->is(Op::Equal) && (*Test)[1]->isFalse() && parentOf(Tested) &&
         T.keyOf(Tested).empty() && rootOf(Tested)->is(Op::Unknown) &&
         !isInput(Tested);
}

void Search::widen(QueryState &Run, SinkPath &Path) {
  Widen.renew();
  const SmallVector<Term, 4> Values = Path.Values;
  for (Term &Observed : Path.Values)
    Observed = Widen.value(Observed);
  if (Path.Values != Values)
    Run.Checker.prune(Path);
  Term Exact = Path.Condition;
  Path.Condition = Widen.slice(Exact, Path.Values, budget::MaxConditionTerms);
  if (Path.Condition != Exact && !Path.Settled &&
      dependsOnCallers(Path.Values) && !keepsOpenTests(Exact, Path.Condition))
    Path.DoubtsLiterals |= ++Path.Weakenings > budget::MaxWeakenings;
  for (Term &Test : Path.LaterRounds)
    Test = Widen.value(Test);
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
  // A slice would drop such a test.
  Path.DoubtsLiterals |= any_of(conjunctsOf(Path.Condition), [&](Term Test) {
    return guessesNull(Ctx.T, Test);
  });
  widen(Run, Path);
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
  Key.append({originOf(Ctx.T, Path), Ctx.T.constant(Path.MergedIn != nullptr),
              Ctx.T.constant(Path.DoubtsLiterals)});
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
  const bool Settles = !Path.Settled && Run.Checker.isOrigin(Path);
  for (SinkPath &One : makeRoom(Run, std::move(Path))) {
    Kept.push_back(&Paths.emplace_back(std::move(One)));
    if (Settles)
      Kept.back()->Settled = Kept.back();
  }
  return Kept;
}

SmallVector<const SinkPath *, 1> Search::throughSlot(QueryState &Run,
                                                     const SinkPath &Path) {
  bool HasSource = false;
  forEachPart(Path.Values,
              [&](Term Part) { HasSource |= isInputSource(Ctx, Part); });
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

} // namespace backend_tidy::flow
