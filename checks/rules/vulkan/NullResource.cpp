// vulkan-null-resource: a handle that is left null for an empty input, and then
// used.
#include "checks/models/Libraries.h"
#include "checks/rules/vulkan/CommandChecker.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {
namespace {

class HandleChecker final : public CommandChecker {
public:
  using CommandChecker::CommandChecker;

private:
  void prune(SinkPath &Path) override {
    for (Term &Value : Path.Values)
      Value = Zeros.withoutFixedZeros(Path, Zeros.prune(Path, Value));
  }
  std::string whyHarmless(const SinkPath & /*Path*/) override {
    return "no evidence: no empty input is seen to leave the handle null here";
  }
  std::vector<Setting> hintsFor(const SinkPath & /*Path*/) override {
    return {};
  }
  bool isPossible(const SinkPath &Path) override {
    return any_of(Path.Values, [&](Term Value) {
      return !Value->isTrue() && mayBeNull(Path, Value);
    });
  }
  bool mayBeNull(const SinkPath &Path, Term Value) {
    if (Zeros.isOpen(Path, Value))
      return Zeros.isPossible(Path, Value);
    return Zeros
               .findChosenByEmptiness(conditionsOn(T, Path.Condition, Value),
                                      Value)
               .Holds != Truth::No;
  }
  ZeroAnswer find(const SinkPath &Path, Term Value) override {
    return Zeros.findChosenByEmptiness(
        T.both(Path.Condition, model::emptinessSpreads(T, Path.Condition)),
        Value);
  }
  [[nodiscard]] std::string messageFor(const model::Requirement &Need,
                                       Term /*Value*/) const override {
    return Need.Label +
           " is left null for empty input, which Vulkan forbids here" +
           (Need.Vuid.empty() ? "" : " (" + Need.Vuid + ")") +
           "; skip the call too, or use a placeholder";
  }
};

} // namespace

void checkNullResource(FlowRuleContext &Context) {
  const bool HasNullDescriptors =
      Context.dependOn(any_of(Context.Code.functions(), [](const Function &F) {
        return is_contained(F.Names, "nullDescriptor") ||
               any_of(F.Calls, [](const Call &Made) {
                 return Made.Callee->baseName() == "setNullDescriptor";
               });
      }));
  const CommandTable Table(Context);
  const auto Open = [&](const Call &Made,
                        const Function &In) -> CheckerFactory {
    auto Needs = Table.needsOf(Made, In, &model::Command::Handles);
    erase_if(Needs, [&](CommandNeed One) {
      return One.second->AllowsNullDescriptors && HasNullDescriptors;
    });
    return Needs.empty() ? nullptr : checkerFactory<HandleChecker>(Needs);
  };
  Context.watch(Open, /*FollowsPath=*/true);
}

} // namespace backend_tidy
