// Takes a path that ends in a field on to the methods that write the field.
#include "checks/engine/Fields.h"
#include "checks/engine/QueryState.h"
#include "checks/support/Budget.h"
#include "checks/symbolic/Substitution.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

void Search::liftToWriters(QueryState &Run, const SinkPath &Path) {
  const SmallVector<StringRef> Passed = Path.fieldsPassed();
  const StringRef Followed = Run.Wanted.Field;
  for (Term Field : keptFieldsIn(Ctx, Path.Values)) {
    const StringRef Key = Ctx.T.keyOf(Field);
    if (is_contained(Passed, Key) ||
        (Passed.empty() && !Followed.empty() && Key != Followed))
      continue;
    FieldsRead.emplace(Key);
    if (Passed.size() >= budget::MaxFieldsPerPath ||
        ++Run.Readers[Key] > budget::MaxFieldReaders) {
      if (!writersOf(Ctx.Code, Key).empty())
        Run.cut(IncompleteReason::FieldLimit, *Path.In);
      continue;
    }
    forEachWriter(Run, Path, Field, [&](SinkPath Longer, const Summary &Of) {
      SinkPath *Kept = offer(Run, std::move(Longer), Of);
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

void Search::forEachWriter(
    QueryState &Run, const SinkPath &Path, Term Field,
    function_ref<void(SinkPath, const Summary &)> Visit) {
  Terms &T = Ctx.T;
  const StringRef Key = T.keyOf(Field);
  for (const Function *Writer : writersOf(Ctx.Code, Key)) {
    if (isOverBudget(Run, *Writer))
      return;
    const Summary &Of = summary(*Writer, /*ToTheEnd=*/true);
    if (Of.CutAt != NoValue)
      Run.cut(IncompleteReason::StepBudget, *Writer);
    if (!Of.Exit)
      continue;
    Term Self = T.parameter(Writer->Index, 0);
    Term Left = Of.Exit->Objects.load(Self);
    if (T.select(Left, Key) == T.select(T.contents(Self), Key))
      continue;
    Substitution Lift(T, Of.Exit->Objects, Steps);
    Lift.identify((*Field)[0], Left);
    SinkPath Longer = Path.after(T, *Writer, Of.Exit->Condition, Lift);
    Longer.NextCall = nullptr;
    Longer.Settled = nullptr;
    Longer.Field = Key;
    Visit(std::move(Longer), Of);
  }
}

/// Whether what a writer leaves can be faulty while the fields that are yet to
/// be followed are sound. Otherwise its callers, which are many, can add
/// nothing.
bool Search::mattersByItself(QueryState &Run, const SinkPath &Written) {
  DenseMap<Term, Term> Sound;
  for (Term Field : keptFieldsIn(Ctx, Written.Values))
    if (Term Root = rootOf(Field);
        !Root->is(Op::Parameter) ||
        Terms::parameterOwner(Root) != Written.In->Index ||
        Ctx.T.keyOf(Field) == Written.Field)
      Sound[Field] = Ctx.T.unknown(UnknownKind::Derived);
  if (Sound.empty())
    return true;
  SinkPath Alone = Written;
  for (Term &Observed : Alone.Values)
    Observed = Ctx.T.replace(Observed, Sound);
  return Run.Checker.isPossible(Alone);
}

} // namespace backend_tidy::flow
