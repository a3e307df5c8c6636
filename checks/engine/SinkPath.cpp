#include "checks/engine/SinkPath.h"

#include "checks/symbolic/Solver.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

bool SinkPath::passesThrough(const Function &F) const {
  return In == &F || (NextCall && Rest && Rest->passesThrough(F));
}

SmallVector<StringRef> SinkPath::fieldsPassed() const {
  SmallVector<StringRef> Passed;
  for (const SinkPath *Part = this; Part; Part = Part->Rest)
    if (!Part->Field.empty())
      Passed.push_back(Part->Field);
  return Passed;
}

SmallVector<Term, 8> SinkPath::valuesAndTheirConditions(Terms &T) const {
  SmallVector<Term, 8> Relevant(Values.begin(), Values.end());
  append_range(Relevant, conjunctsOf(conditionsOn(T, Condition, Values)));
  return Relevant;
}

void SinkPath::restate(function_ref<Term(Term)> Change) {
  Condition = Change(Condition);
  for (Term &Observed : Values)
    Observed = Change(Observed);
  for (Term &Test : LaterRounds)
    Test = Change(Test);
  for (Read &R : Reads)
    R.Size = Change(R.Size);
}

SinkPath SinkPath::after(Terms &T, const Function &Before, Term Reached,
                         function_ref<Term(Term)> Change) const {
  SinkPath Longer = *this;
  Longer.In = &Before;
  Longer.Rest = this;
  Longer.Field.clear();
  Longer.restate(Change);
  Longer.Condition = T.both(Reached, Longer.Condition);
  return Longer;
}

} // namespace backend_tidy::flow
