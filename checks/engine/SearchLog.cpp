#include "checks/engine/SearchLog.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace backend_tidy::flow {

std::string SearchLog::spell(Term Root) const {
  return T.spell(Root, [&](Term Input) {
    const Signature &Owner =
        *Code.functions()[Terms::parameterOwner(Input)].Interface;
    const unsigned Index = Terms::parameterIndex(Input);
    if (Owner.HasObject && Index == 0)
      return std::string("this");
    return Index < Owner.Parameters.size() &&
                   !Owner.Parameters[Index].Name.empty()
               ? Owner.Parameters[Index].Name
               : T.spell(Input);
  });
}

void SearchLog::executed(const Function &F, const Execution &Of) const {
  if (Out)
    *Out << "  execute '" << F.name() << "': " << Of.Steps << " steps"
         << (Of.CutAt == NoValue ? "" : ", and out of budget") << '\n';
}

void SearchLog::reached(const SinkPath &Path) const {
  if (!Out)
    return;
  *Out << "  path from '" << Path.In->name() << "', line " << Path.where().Line;
  if (!Path.Field.empty())
    *Out << ", through the field " << Path.Field;
  *Out << "\n    condition: " << spell(Path.Condition) << "\n    values: ";
  interleaveComma(Path.Values, *Out, [&](Term Value) { *Out << spell(Value); });
  *Out << '\n';
}

void SearchLog::outcome(const SinkPath &Path, const Twine &What) const {
  if (Out)
    *Out << "    '" << Path.In->name() << "': " << What << '\n';
}

} // namespace backend_tidy::flow
