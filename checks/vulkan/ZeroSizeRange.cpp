// vulkan-zero-size-range: a copy, map, fill, range or count that can be zero.
#include "checks/model/Libraries.h"
#include "checks/vulkan/CommandCase.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {
namespace {

class Range final : public CommandCase {
public:
  using CommandCase::CommandCase;

private:
  std::string whyHarmless(const Trail &Way) override {
    return whyNotZero(Whole, Way.Values);
  }
  bool isPossible(const Trail &Way, Term Value) override {
    return Zeros.isPossible(Way, Value);
  }
  ZeroAnswer find(const Trail &Way, Term Value) override {
    return Zeros.find(Way, Value,
                      model::emptinessSpreads(Whole.W.T, Way.Condition));
  }
  [[nodiscard]] std::string messageFor(const model::Requirement &Need,
                                       Term Value) const override {
    return messageForZero(Need, Value, "the call");
  }
};

} // namespace

void checkZeroSizeRange(Investigation &Whole) {
  const auto Open = [&](const Call &Made, const Function &In) -> CaseMaker {
    const model::Command *Called = CommandCase::commandOf(Whole, Made, In);
    if (!Called || Called->Sizes.empty())
      return nullptr;
    const auto Needs = make_pointer_range(Called->Sizes);
    return caseOf<Range>(std::cref(*Called),
                         std::vector(Needs.begin(), Needs.end()));
  };
  Whole.watch(Open, /*FollowsPath=*/true);
}

} // namespace backend_tidy
