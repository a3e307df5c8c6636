#include "checks/rules/torch/EmptyTensors.h"

#include "checks/engine/Fields.h"
#include "checks/models/Libraries.h"
#include "checks/models/Models.h"
#include "checks/rules/torch/Kernels.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

void EmptyTensorChecker::prune(SinkPath &Path) {
  Path.DoubtsLiterals = true;
  ZeroChecker::prune(Path);
}

/// Whether \p F is called only through a pointer that the project has stored,
/// as in a dispatch stub. Its operator has checked the sizes by then.
static bool isBehindTable(const QueryContext &Context, const Function &F) {
  return F.IsInternal && !F.IsOverride && !isKernel(Context, F) &&
         Context.Code.isAddressTaken(F) && Context.Code.isUncalled(F);
}

Truth EmptyTensorChecker::conclude(const SinkPath &Path) {
  if (isBehindTable(Context, *Path.In))
    return Truth::No;
  Truth Result = Truth::No;
  for (auto [Index, Observed] : enumerate(Path.Values)) {
    Term Value = Observed;
    Term AreOthersPositive = T.True;
    bool HasSize = false;
    for (Term Operand : operandsIn(Value))
      if (model::isTensorSize(T, Operand) || isUnread(rootOf(Operand)->Why))
        HasSize = true;
      else
        AreOthersPositive = T.both(AreOthersPositive, T.less(T.False, Operand));
    const ZeroAnswer Found =
        HasSize ? Zeros.find(Path, Value, AreOthersPositive) : ZeroAnswer();
    if (Found.Holds != Truth::Yes) {
      Result = std::max(Result, Found.Holds);
      continue;
    }
    if (Found.Causes.empty() ||
        Found.Values.valueOr(Found.Causes.front(), 1) != 0)
      continue;
    const model::Requirement Need{.Label = labelOf(Index)};
    Trigger &Planned = Origins
                           .emplace_back(originOfZero(
                               Context, Path, Need, Value, Found,
                               Need.Label + " is 0 for an empty tensor, " +
                                   consequence().str()))
                           .Trigger;
    planElements(Context, *Path.In, Planned);
    finish(Planned);
    return Truth::Yes;
  }
  return Result;
}

std::string EmptyTensorChecker::whyHarmless(const SinkPath &Path) {
  if (isBehindTable(Context, *Path.In))
    return "no evidence: '" + Path.In->name() +
           "' is called through a table, by code that may test the sizes";
  return "no evidence: no tensor that is passed in makes the value 0 by being "
         "empty";
}

} // namespace backend_tidy
