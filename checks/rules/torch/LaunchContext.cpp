// torch-launch-context: a launch on the default stream, or with no device
// guard.
#include "checks/rules/torch/Launches.h"
#include "checks/rules/torch/TensorUses.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {
namespace {

class ContextChecker final : public SinkChecker {
public:
  explicit ContextChecker(QueryContext &Context)
      : Context(Context), T(Context.Ctx.T) {}

  SmallVector<Term, 4> observe(const Site &AtSink) override {
    return {AtSink.Arguments.back(),
            AtSink.Before.Objects.load(T.global(DeviceGuardKey))};
  }
  SmallVector<Term> inputsOf(const SinkPath & /*Path*/) override { return {}; }

  /// Each arm that can show no fault becomes 1.
  void prune(SinkPath &Path) override {
    for (Term &Value : Path.Values)
      Value = mapArms(T, Value, [&](Term Arm) {
        return Arm->isFalse() || Arm == guardOnEntry() ||
                       (Arm->isPlace() && rootOf(Arm)->is(Op::Parameter))
                   ? Arm
                   : T.True;
      });
  }
  bool isPossible(const SinkPath &Path) override {
    return !all_of(Path.Values, std::mem_fn(&Node::isTrue));
  }

  Truth conclude(const SinkPath &Path) override {
    const auto Can = [&](Term Value, Term Faulty) {
      return Context.Solve
          .solve(T.both(Path.Condition, T.truth(mapArms(T, Value,
                                                        [&](Term Arm) {
                                                          return T.constant(
                                                              Arm == Faulty);
                                                        }))))
          .Holds;
    };
    const Truth OnDefault = Can(Path.Values[Stream], T.False);
    const Truth Unguarded = needsGuard(*Path.In)
                                ? Can(Path.Values[Guard], guardOnEntry())
                                : Truth::No;
    if (OnDefault != Truth::Yes && Unguarded != Truth::Yes)
      return std::max(OnDefault, Unguarded);
    Trigger &Planned =
        Origins
            .emplace_back(
                OnDefault == Truth::Yes
                    ? Context.originOf(
                          Path,
                          std::string(
                              "this launch uses the default stream, and so "
                              "races "
                              "with work on PyTorch's current one; pass "
                              "getCurrentCUDAStream()") +
                              (Unguarded == Truth::Yes
                                   ? ", after a device guard"
                                   : ""),
                          "another current stream")
                    : Context.originOf(
                          Path,
                          "no device guard lives at this launch, so it runs on "
                          "the current device and not on the tensors'; declare "
                          "a CUDAGuard for an argument's device first",
                          "tensors on another device than the current one"))
            .Trigger;
    Planned.Obstacle = LaunchNeedsGpu;
    if (OnDefault != Truth::Yes)
      nameOperators(Context, *Path.In, Planned);
    return Truth::Yes;
  }

  std::string whyHarmless(const SinkPath &Path) override {
    return Path.Values[Guard]->isTrue()
               ? "safe: a device guard may live, and the stream is not shown "
                 "to be the default one"
               : "no evidence: '" + Path.In->name() +
                     "' is no kernel that the project registers and that takes "
                     "a tensor, so its callers may set the device";
  }

private:
  enum Observed : uint8_t { Stream, Guard };

  [[nodiscard]] Term guardOnEntry() const {
    return T.contents(T.global(DeviceGuardKey));
  }

  [[nodiscard]] bool needsGuard(const Function &F) const {
    return any_of(Context.Torch.entriesOf(F.Interface->Id),
                  [](const model::Kernel *One) { return !One->IsGenerated; }) &&
           any_of(F.Interface->Parameters, [](const Parameter &P) {
             return TensorUses::holdsTensors(P.Type);
           });
  }

  QueryContext &Context;
  Terms &T;
};

} // namespace

void checkLaunchContext(FlowRuleContext &Context) {
  watchLaunches<ContextChecker>(Context);
}

} // namespace backend_tidy
