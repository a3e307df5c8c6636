// vulkan-zero-size-range: a copy, map, fill, range or count that can be zero.
#include "checks/models/Libraries.h"
#include "checks/rules/vulkan/CommandChecker.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {
namespace {

class RangeChecker final : public CommandChecker {
public:
  using CommandChecker::CommandChecker;

private:
  ZeroAnswer find(const SinkPath &Path, Term Value) override {
    return Zeros.find(Path, Value, model::emptinessSpreads(T, Path.Condition));
  }
  [[nodiscard]] std::string messageFor(const model::Requirement &Need,
                                       Term Value) const override {
    return messageForZero(Need, Value, "the call");
  }
};

} // namespace

void checkZeroSizeRange(FlowRuleContext &Context) {
  const CommandTable Table(Context);
  const auto Open = [&](const Call &Made,
                        const Function &In) -> CheckerFactory {
    const auto Needs = Table.needsOf(Made, In, &model::Command::Sizes);
    return Needs.empty() ? nullptr : checkerFactory<RangeChecker>(Needs);
  };
  Context.watch(Open, /*FollowsPath=*/true);
}

} // namespace backend_tidy
