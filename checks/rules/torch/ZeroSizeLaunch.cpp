// torch-zero-size-launch: a CUDA or HIP launch whose grid or block can be 0.
#include "checks/rules/torch/EmptyTensors.h"
#include "checks/rules/torch/Launches.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {
namespace {

constexpr StringLiteral Axes = "xyz";

class GridChecker final : public EmptyTensorChecker {
public:
  using EmptyTensorChecker::EmptyTensorChecker;

  SmallVector<Term, 4> observe(const Site &AtSink) override {
    SmallVector<Term, 4> Values;
    for (const auto &[P, Extents] :
         zip(AtSink.Made->Callee->Parameters, AtSink.Arguments))
      for (const char &Axis : Axes)
        if (P.Type.Name == "dim3")
          Values.push_back(
              T.convert(T.select(Extents, StringRef(&Axis, 1)), Int64Type));
    return Values;
  }

private:
  [[nodiscard]] std::string labelOf(size_t Index) const override {
    return ((Index < Axes.size() ? "the grid's " : "the block's ") +
            Axes.substr(Index % Axes.size(), 1))
        .str();
  }
  [[nodiscard]] StringRef consequence() const override {
    return "and the launch fails with an invalid configuration; skip it for "
           "empty input";
  }
  void finish(Trigger &Planned) const override {
    Planned.Obstacle = LaunchNeedsGpu;
  }
};

} // namespace

void checkZeroSizeLaunch(FlowRuleContext &Context) {
  watchLaunches<GridChecker>(Context);
}

} // namespace backend_tidy
