// torch-zero-size-divisor: an integer division by a size that can be 0.
#include "checks/rules/torch/EmptyTensors.h"
#include "checks/rules/torch/Kernels.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {
namespace {

class DivisorChecker final : public EmptyTensorChecker {
public:
  using EmptyTensorChecker::EmptyTensorChecker;

  SmallVector<Term, 4> observe(const Site &AtSink) override {
    Term Divisor = AtSink.Arguments.back();
    if (AtSink.Made->Callee->Parameters.back().Type.IsReference)
      Divisor = AtSink.Before.Objects.load(Divisor);
    return {T.convert(Divisor, Int64Type)};
  }

private:
  [[nodiscard]] std::string labelOf(size_t /*Index*/) const override {
    return "the divisor";
  }
  [[nodiscard]] StringRef consequence() const override {
    return "which ends the process with SIGFPE; return early for empty input";
  }
  void finish(Trigger &Planned) const override {
    Planned.Shows = Symptom::DivisionTraps;
  }
};

} // namespace

void checkZeroSizeDivisor(FlowRuleContext &Context) {
  const auto Watched = tensorCode(Context);
  Context.watch(
      [&](const Call &Made, const Function &In) -> CheckerFactory {
        const StringRef Name = Made.Callee->Name;
        return (Name == DivisionMarker || Name == "at::ceil_div" ||
                Name == "at::round_up") &&
                       Watched.contains(&In) &&
                       Context.Code.targets(Made, In).empty()
                   ? checkerFactory<DivisorChecker>()
                   : nullptr;
      },
      /*FollowsPath=*/true);
}

} // namespace backend_tidy
