#include "checks/rules/QueryContext.h"

#include "checks/ir/FieldKey.h"

using namespace llvm;

namespace backend_tidy {

static bool isLambda(const flow::Function &F) {
  return F.Interface->baseName() == "(lambda)";
}

/// A method with its class, or a function alone.
static std::string shortName(const flow::Function &F) {
  const flow::Signature &Interface = *F.Interface;
  const StringRef Base = Interface.baseName();
  if (isLambda(F))
    return "a lambda";
  if (Interface.Class.empty())
    return ("'" + Base + "'").str();
  const StringRef Class =
      StringRef(Interface.Class)
          .drop_front(StringRef(Interface.Class).contains("::")
                          ? Interface.Class.rfind("::") + 2
                          : 0);
  return ("'" + Class + "::" + Base + "'").str();
}

Origin QueryContext::originOf(const flow::SinkPath &Path, std::string Message,
                              std::string Input) const {
  const flow::SinkPath &Start = Path.origin();
  Origin From{Start.In->name(),
              Start.In->Where,
              {},
              std::move(Message),
              std::move(Input)};
  From.Conditions = flow::conjunctsOf(Path.Condition).size();
  std::string Opening = "in " + shortName(*Start.In);
  if (const auto Registered = kernels(*Start.In);
      !Registered.empty() && !Registered.front().Operator.empty())
    Opening = "in the kernel for " + Registered.front().Operator;
  if (!From.Input.empty())
    From.Notes.push_back({Start.Rest ? Start.where() : Start.In->Where,
                          "with " + From.Input + ", " + Opening});
  else
    From.Notes.push_back({Start.Rest ? Start.where() : Start.In->Where,
                          "the value starts here, " + Opening});

  for (const flow::SinkPath *Step = &Start; Step; Step = Step->Rest) {
    From.Steps.push_back(Step->where());
    if (!Step->Field.empty())
      From.Notes.push_back(
          {Step->where(), shortName(*Step->In) + " leaves it in '" +
                              flow::FieldKey::parse(Step->Field).Name.str() +
                              "', where " + shortName(*Step->Rest->In) +
                              " finds it"});
    // A macro such as AT_DISPATCH nests lambdas that the user has not written.
    else if (Step->Rest && Step != &Start &&
             !(isLambda(*Step->In) && isLambda(*Step->Rest->In)))
      From.Notes.push_back({Step->where(), shortName(*Step->In) + " calls " +
                                               shortName(*Step->Rest->In)});
  }
  return From;
}

} // namespace backend_tidy
