#include "checks/engine/SinkPath.h"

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

void SinkPath::restate(function_ref<Term(Term)> Change) {
  Condition = Change(Condition);
  for (Term &Observed : Values)
    Observed = Change(Observed);
  for (Term &Test : LaterRounds)
    Test = Change(Test);
  for (Read &R : Reads)
    R.Size = Change(R.Size);
}

SinkPath SinkPath::after(const Function &Before, Term Reached,
                         function_ref<Term(Term)> Change) const {
  SinkPath Longer = *this;
  Longer.In = &Before;
  Longer.Rest = this;
  Longer.Field.clear();
  Longer.Condition = nullptr;
  Longer.restate(Change);
  Longer.Condition = Reached;
  return Longer;
}

} // namespace backend_tidy::flow
