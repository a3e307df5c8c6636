#include "checks/rules/torch/Kernels.h"

#include "checks/models/Models.h"
#include "checks/rules/torch/TensorUses.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

DenseSet<const Function *> tensorCode(const FlowRuleContext &Context) {
  DenseMap<const Signature *, bool> TakesTensor;
  return Context.reachableFrom([&](const Function &F) {
    return any_of(F.Calls, [&](const Call &Made) {
      const Signature &Callee = *Made.Callee;
      const auto [Entry, IsNew] = TakesTensor.try_emplace(&Callee);
      if (IsNew)
        Entry->second = !Callee.Parameters.empty() &&
                        model::isTensor(Callee.Parameters.front().Type);
      return Entry->second;
    });
  });
}

unsigned positionInSchema(const Signature &Kernel, unsigned Index) {
  const unsigned First = Kernel.HasObject ? 1 : 0;
  return Index - First -
         (Kernel.Parameters[First].Type.Name == "c10::DispatchKeySet" ? 1 : 0);
}

std::optional<bool> mayWrite(const ProgramContext &Context, const Function &F,
                             unsigned Index) {
  const unsigned Position = positionInSchema(*F.Interface, Index);
  std::optional<bool> May;
  for (const model::Kernel &One : Context.kernels(F))
    if (One.Mutable && Position < 64)
      May = May.value_or(true) && ((*One.Mutable >> Position) & 1) != 0;
  return May;
}

void nameOperators(const ProgramContext &Context, const Function &F,
                   Trigger &Planned) {
  for (const model::Kernel *One : Context.Torch.entriesOf(F.Interface->Id))
    Planned.Operators.push_back(One->Operator);
}

void planElements(const ProgramContext &Context, const Function &F,
                  Trigger &Planned) {
  TensorUses Tracker(Context.Code);
  for (const auto [Index, P] : enumerate(F.Interface->Parameters)) {
    const StringRef Element =
        TensorUses::holdsTensors(P.Type) && model::isTensor(P.Type)
            ? TensorUses::elementFor(Tracker.ofParameter(F, Index))
            : "";
    for (Plan *Calls : {&Planned.Faulty, &Planned.Control})
      if (!Element.empty() && !Calls->empty()) {
        InputSpec &Given = Calls->front().Arguments.Parts[utostr(Index)];
        (P.Type.IsReference ? Given.Parts["0"] : Given)
            .Parts[model::key::Element.str()]
            .Kind = Element;
      }
  }
}

} // namespace backend_tidy
