// Takes a path that ends in a field on to the methods that write the field.
#include "checks/engine/Fields.h"
#include "checks/engine/QueryState.h"
#include "checks/ir/FieldKey.h"
#include "checks/symbolic/Shape.h"
#include "checks/symbolic/Substitution.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

/// All that \p Path asks of \p Object: its values, and the conditions on
/// either.
static uint64_t questionTo(Terms &T, const SinkPath &Path, Term Object) {
  SmallVector<Term> Subjects(Path.Values.begin(), Path.Values.end());
  copy_if(variablesIn(Path.Condition), std::back_inserter(Subjects),
          [&](Term Variable) { return isReachedThrough(Variable, Object); });
  SmallVector<Term, 4> Asked = Path.Values;
  append_range(Asked, conjunctsOf(conditionsOn(T, Path.Condition, Subjects)));
  return shapeOf(T, Asked, {.Subject = Object, .IgnoresDependencies = true}) +
         (Path.MergedIn ? 1 : 0) + (Path.DoubtsLiterals ? 2 : 0);
}

/// A new unknown for each of \p Places. An unknown is never evidence.
static DenseMap<Term, Term> unknownsFor(Terms &T, ArrayRef<Term> Places) {
  DenseMap<Term, Term> Unknowns;
  for (Term Place : Places)
    Unknowns[Place] = T.unknown(UnknownKind::Derived);
  return Unknowns;
}

void Search::noteLeads(QueryState &Run, const SinkPath &Path) {
  noteLeads(Run, Path, keptFieldsIn(Ctx, Run.Checker.inputsOf(Path)));
}

bool Search::leaveFarFields(QueryState &Run, SinkPath &Path) {
  const auto FarOnesIn = [&](ArrayRef<Term> Values) {
    SmallVector<Term> Far = variablesIn(Values);
    erase_if(Far, [&](Term Variable) {
      return !isFar(Ctx, Variable) || keptFieldsIn(Ctx, Variable).empty();
    });
    return Far;
  };
  const auto Sound = unknownsFor(Ctx.T, FarOnesIn(Path.Values));
  if (Sound.empty())
    return true;
  noteLeads(Run, Path,
            keptFieldsIn(Ctx, FarOnesIn(Run.Checker.inputsOf(Path))));
  Path.restate([&](Term Root) { return Ctx.T.replace(Root, Sound); });
  Run.Checker.prune(Path);
  return Run.Checker.isPossible(Path);
}

void Search::noteLeads(QueryState &Run, const SinkPath &Path,
                       ArrayRef<Term> Fields) {
  // One path stands for all that ask the same, so it must be a real one.
  if (Fields.empty() || !Solve.isPlausible(Path.Condition))
    return;
  for (Term Field : Fields) {
    SinkPath Focused = Path;
    // Each field answers for itself, as its neighbours may have other setters.
    Run.Checker.focus(Focused, Field);
    if (!Path.MergedIn) {
      noteLead(Run, Focused, Field);
      continue;
    }
    // A suspicion needs no more than that the field is 0.
    Focused.Condition = conditionsOn(Ctx.T, Path.Condition, Focused.Values);
    for (SmallVector<Term, 4> &Values :
         Run.Checker.causesOf(Focused, Detail::Operands))
      if (is_contained(keptFieldsIn(Ctx, Values), Field)) {
        SinkPath Alone = Focused;
        Alone.Values = std::move(Values);
        noteLead(Run, Alone, Field);
      }
  }
}

void Search::noteLead(QueryState &Run, const SinkPath &Path, Term Field) {
  const Lead Asked{Ctx.T.keyOf(Field).str(),
                   questionTo(Ctx.T, Path, (*Field)[0])};
  if (Run.Out.Leads.contains(Asked) || !Run.Checker.isPossible(Path))
    return;
  Run.Out.Leads[Asked] = {&Paths.emplace_back(Path), Field};
  Log.outcome(Path, "the writers of " + Ctx.T.keyOf(Field) + " decide");
}

/// What such a field holds was put there by a writer, whose own path is
/// checked.
void Search::trustPassedFields(SinkPath &Path) {
  const SmallVector<StringRef> Passed = Path.fieldsPassed();
  if (Passed.empty())
    return;
  SmallVector<Term> Fields = keptFieldsIn(Ctx, Path.Values);
  erase_if(Fields, [&](Term Field) {
    return !is_contained(Passed, Ctx.T.keyOf(Field));
  });
  const auto Sound = unknownsFor(Ctx.T, Fields);
  if (!Sound.empty())
    Path.restate([&](Term Root) { return Ctx.T.replace(Root, Sound); });
}

bool Search::forget(SinkPath &Path, function_ref<bool(Term)> IsForgotten) {
  DenseSet<Term> Sizes;
  DenseMap<Term, Term> Forgotten;
  forEachPart(Path.Values, [&](Term Part) {
    if (Part->is(Op::Source) && !keptField(Ctx, Part))
      Sizes.insert((*Part)[0]);
    else if (Part->isVariable() && IsForgotten(Part))
      Forgotten[Part] = Ctx.T.unknown(UnknownKind::Derived);
  });
  for (Term Size : Sizes)
    Forgotten.erase(Size);
  if (!Forgotten.empty())
    for (Term &Observed : Path.Values)
      Observed = Ctx.T.replace(Observed, Forgotten);
  return !Forgotten.empty();
}

const SinkPath *Search::withUnknownObject(QueryState &Run,
                                          const SinkPath &Path) {
  const auto [Entry, IsNew] = Run.WithUnknownObject.try_emplace(&Path, &Path);
  if (!IsNew)
    return Entry->second;
  SinkPath Blind = Path;
  Term Self = Ctx.T.parameter(Path.In->Index, 0);
  if (forget(Blind, [&](Term Place) { return rootOf(Place) == Self; })) {
    noteLeads(Run, Path);
    Run.Checker.prune(Blind);
    Entry->second = Run.Checker.isPossible(Blind)
                        ? &Paths.emplace_back(std::move(Blind))
                        : nullptr;
  }
  return Entry->second;
}

void Search::liftToWriter(QueryState &Run, const Reading &Read,
                          const Function &Writer) {
  Terms &T = Ctx.T;
  const StringRef Key = T.keyOf(Read.Field);
  const Execution &Of = execution(Writer, /*ToTheEnd=*/true);
  if (Of.CutAt != NoValue)
    Run.cut(IncompleteReason::StepBudget, Writer);
  if (!Of.Exit)
    return;
  Term Self = T.parameter(Writer.Index, 0);
  Term Left = Of.Exit->Objects.load(Self);
  if (T.select(Left, Key) == T.select(T.contents(Self), Key))
    return;
  Substitution Lift(T, Of.Exit->Objects, Steps);
  Lift.identify((*Read.Field)[0], Left);
  SinkPath Longer = Read.Path->after(Writer, Of.Exit->Condition, Lift);
  Longer.NextCall = nullptr;
  Longer.Settled = nullptr;
  Longer.Field = Key;
  if (!Writer.Interface->IsConstructor)
    Longer.DoubtsLiterals |= Read.Writers.size() > 1;
  else // A default counts if the class has no other way to get a value.
    Longer.DoubtsLiterals |=
        Read.HasSetter || FieldKey::parse(Key).Access == Visibility::Public ||
        (!Writer.IsWritten && hasWrittenConstructor(Read.Writers));
  for (SinkPath *Kept : offer(Run, std::move(Longer), Of, Lift)) {
    if (mattersByItself(Run, *Kept))
      visit(Run, *Kept);
    else
      noteLeads(Run, *Kept);
  }
}

/// Whether what a writer leaves can be faulty while the fields that are yet to
/// be followed are sound. Otherwise its callers, which are many, can add
/// nothing.
bool Search::mattersByItself(QueryState &Run, const SinkPath &Written) {
  SmallVector<Term> Fields = keptFieldsIn(Ctx, Written.Values);
  erase_if(Fields, [&](Term Field) {
    Term Root = rootOf(Field);
    return Root->is(Op::Parameter) &&
           Terms::parameterOwner(Root) == Written.In->Index;
  });
  const auto Sound = unknownsFor(Ctx.T, Fields);
  if (Sound.empty())
    return true;
  SinkPath Alone = Written;
  for (Term &Observed : Alone.Values)
    Observed = Ctx.T.replace(Observed, Sound);
  return Run.Checker.isPossible(Alone);
}

} // namespace backend_tidy::flow
