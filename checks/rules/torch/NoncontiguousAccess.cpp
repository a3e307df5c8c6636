// torch-noncontiguous-access: a pointer that is read as dense, to a tensor that
// may be strided or may start later than its storage.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"
#include "checks/rules/torch/ArgumentChecker.h"
#include "checks/rules/torch/Kernels.h"
#include "checks/rules/torch/TensorUses.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {
namespace {

class DensityChecker final : public ArgumentChecker {
public:
  explicit DensityChecker(QueryContext &Context)
      : ArgumentChecker(Context, model::key::Contiguous, 0) {}

private:
  Truth check(const SinkPath &Path, const Argument &Given) override {
    const TensorUses::Uses Found =
        TensorUses(Context.Code).ofParameter(*Path.In, Given.Index);
    const bool HasCopy = (Found & TensorUses::MadeDense) != 0;
    const std::string Name = "'" + Given.Name + "'";
    if (Found & TensorUses::StridesRead)
      Silence = "no evidence: the code reads the strides of " + Name;
    else if (Found & TensorUses::Escapes)
      Silence = "no evidence: code out of sight may test " + Name;
    else if (!HasCopy && (Found & TensorUses::TestedForDensity))
      Silence = "guarded: the code tests whether " + Name + " is dense";
    else if (!HasCopy && !isKernel(Context, *Path.In))
      Silence = "no evidence: '" + Path.In->name() +
                "' is no registered kernel, and its callers may pass only "
                "dense tensors";
    else if (HasCopy)
      return reportDense(Path, Given,
                         "; derive it from the contiguous copy of " + Name);
    else
      return unlessWrapped(
          Path, Given,
          reportDense(Path, Given,
                      ", which nothing tests; call contiguous() "
                      "first, or check is_contiguous()"));
    return Truth::No;
  }

  Truth reportDense(const SinkPath &Path, const Argument &Given,
                    const Twine &Advice) {
    return report(Path, Given,
                  T.both(Given.Reaches, isStrided(Given, Given.Reaches)),
                  Symptom::StridesMatter,
                  "this pointer is used as dense, but has the strides of '" +
                      Given.Name + "'" + Advice,
                  "a non-contiguous " + Given.Name);
  }
};

class OffsetChecker final : public ArgumentChecker {
public:
  explicit OffsetChecker(QueryContext &Context)
      : ArgumentChecker(Context, model::key::Memory, 0) {}

private:
  Truth check(const SinkPath &Path, const Argument &Given) override {
    const TensorUses::Uses Found =
        TensorUses(Context.Code).ofParameter(*Path.In, Given.Index);
    const std::string Name = "'" + Given.Name + "'";
    if (Found & TensorUses::OffsetRead)
      Silence = "no evidence: the code reads the offset of " + Name +
                ", or the size of its storage";
    else if (Found & TensorUses::Escapes)
      Silence = "no evidence: code out of sight may test " + Name;
    else
      return report(Path, Given, Given.Reaches, Symptom::OffsetMatters,
                    "this is the start of the storage, and " + Name +
                        " may start later; use data_ptr(), or add "
                        "storage_offset()",
                    Given.Name + ".storage_offset() > 0");
    return Truth::No;
  }
};

} // namespace

void checkNoncontiguousAccess(FlowRuleContext &Context) {
  TensorUses Tracker(Context.Code);
  Context.watch([&](const Call &Made, const Function &In) -> CheckerFactory {
    const Signature &Callee = *Made.Callee;
    if (Callee.Class == "c10::Storage" && Callee.baseName().contains("data") &&
        (Tracker.ofResult(In, Made) &
         (TensorUses::Read | TensorUses::Written | TensorUses::Indexed)))
      return checkerFactory<OffsetChecker>();
    if (Callee.Result.Kind == Type::Pointer && model::lendsElements(Callee) &&
        (Tracker.ofResult(In, Made) & TensorUses::Indexed))
      return checkerFactory<DensityChecker>();
    return nullptr;
  });
}

} // namespace backend_tidy
