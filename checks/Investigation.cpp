#include "checks/Investigation.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy {

Investigation::Investigation(StringRef Rule, flow::World &W,
                             flow::Solver &Solve,
                             const model::Settings &Configured,
                             const model::TorchFacts &Torch, Results &Out)
    : W(W), Solve(Solve), Configured(Configured), Torch(Torch), Rule(Rule),
      Out(Out) {}

void Investigation::run(function_ref<std::unique_ptr<Case>(
                            const flow::Call &, const flow::Function &)>
                            Open) {
  std::vector<flow::Sink> Sinks;
  std::vector<std::unique_ptr<Case>> Cases;
  for (const flow::Function &F : W.Code.functions())
    for (const flow::Call &Made : F.Calls)
      if (std::unique_ptr<Case> Opened = Open(Made, F)) {
        Sinks.push_back({&F, &Made});
        Cases.push_back(std::move(Opened));
      }

  flow::Search Callers(W, Sinks, [this](const flow::Function &F) {
    return !kernels(F).empty() || isEntryPoint(F);
  });
  for (const auto &[Sink, Opened] : zip_equal(Sinks, Cases)) {
    const Location &Where = Sink.Made->Where;
    Out.Sinks.try_emplace(Where, CallSite{Sink.Made->Extent,
                                          Sink.Made->Callee->baseName().str(),
                                          Sink.In->name()});
    if (!Callers.trace(Sink, *Opened, Solve))
      noteGap(
          Where,
          "the step budget ran out before every path to this call was checked");
    if (!Opened->Origins.empty())
      Out.Findings.push_back({.Rule = Rule.str(),
                              .Where = Where,
                              .Function = Sink.In->name(),
                              .Origins = std::move(Opened->Origins),
                              .FollowsPath = Opened->FollowsPath});
  }
}

void Investigation::filterFindings(function_ref<bool(const Origin &)> Accept) {
  erase_if(Out.Findings, [&](const Finding &Found) {
    return Found.Rule == Rule && !Accept(Found.lead());
  });
}

void Investigation::noteGap(const Location &Where, std::string Reason) {
  Out.Gaps.insert({Where, std::move(Reason) + " [" + Rule.str() + "]"});
}

ArrayRef<model::Kernel> Investigation::kernels(const flow::Function &F) const {
  return Torch.registrations(F.Interface->Id);
}

bool Investigation::isEntryPoint(const flow::Function &F) const {
  return matchesAny(Configured.EntryPoints, F.name());
}

/// A method with its class, or a function alone.
static std::string shortName(const flow::Function &F) {
  const flow::Signature &Interface = *F.Interface;
  const StringRef Base = Interface.baseName();
  if (Base == "(lambda)")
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

Origin Investigation::originOf(const flow::Trail &Way, std::string Message,
                               std::string Input) const {
  const flow::Trail &Start = Way.origin();
  Origin From{Start.In->name(),
              Start.In->Where,
              {},
              std::move(Message),
              std::move(Input)};
  SmallVector<flow::Term> Conditions;
  flow::collectConjuncts(Way.Condition, Conditions);
  From.Conditions = Conditions.size();
  std::string Opening = "in " + shortName(*Start.In);
  if (const auto Registered = kernels(*Start.In);
      !Registered.empty() && !Registered.front().Operator.empty())
    Opening = "in the kernel for " + Registered.front().Operator;
  if (!From.Input.empty())
    From.Notes.push_back({Start.Rest ? Start.where() : Start.In->Where,
                          "with " + From.Input + ", " + Opening});
  else if (Start.Rest)
    From.Notes.push_back({Start.where(), "the value starts here, " + Opening});

  for (const flow::Trail *Step = &Start; Step; Step = Step->Rest) {
    From.Steps.push_back(Step->where());
    if (Step->Field)
      From.Notes.push_back(
          {Step->where(), shortName(*Step->In) + " leaves it in '" +
                              flow::fieldName(W.T.text(Step->Field)).str() +
                              "', where " + shortName(*Step->Rest->In) +
                              " finds it"});
    else if (Step->Rest && Step != &Start)
      From.Notes.push_back({Step->where(), shortName(*Step->In) + " calls " +
                                               shortName(*Step->Rest->In)});
  }
  return From;
}

} // namespace backend_tidy
