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
namespace {

class MutationChecker final : public ArgumentChecker {
public:
  /// To reshape a view leaves the argument as it was.
  MutationChecker(QueryContext &Context, ArrayRef<unsigned> Positions,
                  bool Reshapes)
      : ArgumentChecker(Context,
                        Reshapes ? model::key::Identity : model::key::Memory,
                        Positions),
        Reshapes(Reshapes) {}

private:
  Truth check(const SinkPath &Path, const Argument &Given) override {
    const std::optional<bool> May = mayWrite(Context, *Path.In, Given.Index);
    if (May.value_or(true)) {
      Silence =
          May ? "safe: the schema lets the kernel write '" + Given.Name + "'"
              : "no evidence: no schema of '" + Path.In->name() +
                    "' is in sight";
      return Truth::No;
    }
    return report(Path, Given, Given.Reaches, Symptom::ChangedArgument,
                  Twine(Reshapes ? "this resizes '" : "this writes '") +
                      Given.Name +
                      "', which the operator's schema does not mark as "
                      "mutable, so torch.compile and autograd miss it; declare "
                      "it as Tensor(a!), or work on a clone",
                  "any " + Given.Name);
  }

  bool Reshapes;
};

} // namespace

void checkSchemaMutation(FlowRuleContext &Context) {
  const auto InKernels = Context.reachableFrom([&](const Function &F) {
    return any_of(Context.kernels(F), std::mem_fn(&model::Kernel::Mutable));
  });
  TensorUses Tracker(Context.Code);
  Context.watch([&](const Call &Made, const Function &In) -> CheckerFactory {
    if (!InKernels.contains(&In))
      return nullptr;
    const Signature &Callee = *Made.Callee;
    SmallVector<unsigned, 1> Written;
    copy_if(seq<unsigned>(Callee.Parameters.size()),
            std::back_inserter(Written),
            [&](unsigned Index) { return model::writesTensor(Callee, Index); });
    if (model::lendsElements(Callee) &&
        (Tracker.ofResult(In, Made) & TensorUses::Written))
      Written.push_back(0);
    if (Written.empty())
      return nullptr;
    const StringRef Name = Callee.baseName();
    return checkerFactory<MutationChecker>(
        Written, Name.contains("resize") ||
                     model::hasTrait(Name, model::Trait::ReshapesInPlace));
  });
}

} // namespace backend_tidy
