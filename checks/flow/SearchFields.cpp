// Takes a trail that ends in a field on to the methods that write the field.
#include "checks/flow/Fields.h"
#include "checks/flow/Lifting.h"
#include "checks/flow/Tracing.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

/// Fields that one trail may pass through with no call joining its parts.
constexpr unsigned MaxFieldsPerTrail = 5;

void Search::liftToWriters(Tracing &Run, const Trail &Way) {
  const SmallVector<StringRef> Passed = Way.fieldsPassed();
  const StringRef Followed = Run.Wanted.Field;
  for (Term Field : keptFieldsIn(W, Way.Values)) {
    const StringRef Key = W.T.keyOf(Field);
    if (is_contained(Passed, Key) ||
        (Passed.empty() && !Followed.empty() && Key != Followed))
      continue;
    FieldsRead.emplace(Key);
    if (Passed.size() >= MaxFieldsPerTrail ||
        ++Run.Readers[Key] > W.Limits.Trails) {
      if (!writersOf(W.Code, Key).empty())
        Run.cut(GapKind::FieldLimit, *Way.In);
      continue;
    }
    forEachWriter(Run, Way, Field, [&](Trail Longer, const Summary &Of) {
      Trail *Kept = offer(Run, std::move(Longer), Of);
      if (!Kept)
        return;
      if (!mattersByItself(Run, *Kept))
        Run.Ended.push_back(Kept);
      else if (Followed.empty())
        Run.Out.Fields.emplace(Passed.empty() ? Key : Passed.back());
      else
        visit(Run, *Kept);
    });
  }
}

void Search::forEachWriter(Tracing &Run, const Trail &Way, Term Field,
                           function_ref<void(Trail, const Summary &)> Visit) {
  Terms &T = W.T;
  const StringRef Key = T.keyOf(Field);
  for (const Function *Writer : writersOf(W.Code, Key)) {
    if (isOverBudget(Run, *Writer))
      return;
    const Summary &Of = summary(*Writer, /*ToTheEnd=*/true);
    if (Of.CutAt != NoValue)
      Run.cut(GapKind::StepBudget, *Writer);
    if (!Of.Exit)
      continue;
    Term Self = T.parameter(Writer->Index, 0);
    Term Left = Of.Exit->Objects.load(Self);
    if (T.select(Left, Key) == T.select(T.contents(Self), Key))
      continue;
    Lifting Lift(T, Of.Exit->Objects, Steps);
    Lift.identify((*Field)[0], Left);
    Trail Longer = Way.after(T, *Writer, Of.Exit->Condition, Lift);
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
        W.T.keyOf(Field) == Written.Field)
      Sound[Field] = W.T.unknown(Ignorance::Derived);
  if (Sound.empty())
    return true;
  Trail Alone = Written;
  for (Term &Observed : Alone.Values)
    Observed = W.T.replace(Observed, Sound);
  return Run.Suspect.isPossible(Alone);
}

} // namespace backend_tidy::flow
