// torch-schema-mutation: a kernel writes an argument that its schema does not
// mark as mutable.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"
#include "checks/rules/torch/ArgumentChecker.h"
#include "checks/rules/torch/Kernels.h"
#include "checks/rules/torch/TensorUses.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

/// Whether, by its schema, a call of \p F could be left out.
static bool hasNoEffect(const ProgramContext &Context, const Function &F) {
  return F.Interface->Result.Kind == Type::Void &&
         any_of(Context.kernels(F), [](const model::Kernel &One) {
           return One.Mutable && *One.Mutable == 0;
         });
}

namespace {

enum class Change : uint8_t {
  Writes,
  /// To reshape a view leaves the argument as it was.
  Reshapes,
  /// Code out of sight may write through the pointer.
  Lends
};

class MutationChecker final : public ArgumentChecker {
public:
  MutationChecker(QueryContext &Context, ArrayRef<unsigned> Positions,
                  Change Made)
      : ArgumentChecker(Context,
                        Made == Change::Reshapes ? model::key::Identity
                                                 : model::key::Memory,
                        Positions),
        Made(Made) {}

private:
  Truth check(const SinkPath &Path, const Argument &Given) override {
    const std::optional<bool> May = mayWrite(Context, *Path.In, Given.Index);
    const std::string Name = "'" + Given.Name + "'";
    if (!May)
      Silence =
          "no evidence: no schema of '" + Path.In->name() + "' is in sight";
    else if (*May)
      Silence = "safe: the schema lets the kernel write " + Name;
    else if (Made == Change::Lends &&
             !(hasNoEffect(Context, *Path.In) &&
               model::hasTrait(Given.Name, model::Trait::OutputName)))
      Silence = "no evidence: nothing in sight writes through this pointer";
    else
      return report(Path, Given, Given.Reaches, Symptom::ChangedArgument,
                    verb() + Name +
                        ", which the operator's schema does not mark as "
                        "mutable, so torch.compile and autograd miss it; "
                        "declare it as Tensor(a!), or work on a clone",
                    "any " + Given.Name);
    return Truth::No;
  }

  [[nodiscard]] StringRef verb() const {
    if (Made == Change::Lends)
      return "the operator returns nothing, so this pointer must write ";
    return Made == Change::Reshapes ? "this resizes " : "this writes ";
  }

  Change Made;
};

} // namespace

void checkSchemaMutation(FlowRuleContext &Context) {
  const auto InKernels = Context.reachableFrom([&](const Function &F) {
    return any_of(Context.kernels(F), std::mem_fn(&model::Kernel::Mutable));
  });
  const auto WithoutEffect = Context.reachableFrom(
      [&](const Function &F) { return hasNoEffect(Context, F); });
  TensorUses Tracker(Context.Code);
  Context.watch([&](const Call &Made, const Function &In) -> CheckerFactory {
    if (!InKernels.contains(&In))
      return nullptr;
    const Signature &Callee = *Made.Callee;
    SmallVector<unsigned, 1> Changed;
    Change How =
        model::onlyReshapes(Callee) ? Change::Reshapes : Change::Writes;
    copy_if(seq<unsigned>(Callee.Parameters.size()),
            std::back_inserter(Changed),
            [&](unsigned Index) { return model::writesTensor(Callee, Index); });
    if (model::lendsElements(Callee)) {
      if (!(Tracker.ofResult(In, Made) & TensorUses::Written))
        How = Change::Lends;
      if (How == Change::Writes ||
          (Callee.Result.IsMutable && WithoutEffect.contains(&In)))
        Changed.push_back(0);
    }
    if (Changed.empty())
      return nullptr;
    Context.sinkDependsOn(static_cast<unsigned>(How));
    return checkerFactory<MutationChecker>(Changed, How);
  });
}

} // namespace backend_tidy
