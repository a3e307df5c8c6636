// vulkan-null-resource: a handle that is left null for an empty input, and then
// used.
#include "checks/model/Libraries.h"
#include "checks/vulkan/CommandCase.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {
namespace {

class Use final : public CommandCase {
public:
  using CommandCase::CommandCase;

private:
  std::string whyHarmless(const Trail & /*Way*/) override {
    return "no evidence: no empty input is seen to leave the handle null here";
  }
  bool isPossible(const Trail &Way, Term Value) override {
    if (Zeros.isOpen(Way, Value))
      return Zeros.isPossible(Way, Value);
    return Zeros
               .findChosenByEmptiness(
                   conditionsOn(Whole.W.T, Way.Condition, Value), Value)
               .Holds != Truth::No;
  }
  ZeroAnswer find(const Trail &Way, Term Value) override {
    Terms &T = Whole.W.T;
    return Zeros.findChosenByEmptiness(
        T.both(Way.Condition, model::emptinessSpreads(T, Way.Condition)),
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

void checkNullResource(Investigation &Whole) {
  const bool HasNullDescriptors =
      Whole.premise(any_of(Whole.Code.functions(), [](const Function &F) {
        return is_contained(F.Names, "nullDescriptor") ||
               any_of(F.Calls, [](const Call &Made) {
                 return Made.Callee->baseName() == "setNullDescriptor";
               });
      }));
  const auto Open = [&](const Call &Made, const Function &In) -> CaseMaker {
    const model::Command *Called = CommandCase::commandOf(Whole, Made, In);
    if (!Called)
      return nullptr;
    std::vector<const model::Requirement *> Needs;
    for (const model::Requirement &Need : Called->Handles)
      if (!Need.AllowsNullDescriptors || !HasNullDescriptors)
        Needs.push_back(&Need);
    return Needs.empty() ? nullptr : caseOf<Use>(std::cref(*Called), Needs);
  };
  Whole.watch(Open, /*FollowsPath=*/true);
}

} // namespace backend_tidy
