#include "checks/runner/RuleRunner.h"

#include "checks/models/Libraries.h"
#include "checks/rules/ASTRuleContext.h"
#include "checks/runner/CallGraphScheduler.h"
#include "checks/runner/CoverageTracker.h"
#include "checks/support/Threads.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy {

Facts RuleRunner::gather(
    clang::ASTContext &AST, flow::Sources &Files,
    const flow::Completions *Added,
    function_ref<void(const ASTRuleContext &)> Also) const {
  const model::LibraryNames Words(Configured);
  flow::Lowering Lowered(AST, Files, Words);
  Facts Gathered;
  Gathered.Code = Lowered.run(Added);
  Gathered.Torch = model::readTorchFacts(AST, Lowered);
  ASTRuleContext Unit{{}, AST, Files, Lowered, Configured, Gathered};
  for (const Rule *R : Enabled) {
    Unit.Rule = R->Name;
    if (R->CheckAST)
      R->CheckAST(Unit);
  }
  Gathered.Code.Losses = Lowered.takeLosses();
  if (Also)
    Also(Unit);
  return Gathered;
}

void RuleRunner::add(Facts Gathered, std::vector<unsigned> Files) {
  append_range(Losses, Gathered.Code.Losses);
  Code.add(std::exchange(Gathered.Code, {}), std::move(Files));
  Units.push_back(std::move(Gathered));
}

/// The IR has no end of a function, so its last statement stands for that.
static bool holdsLine(const flow::Function &F, const Location &Asked) {
  const auto Lines = make_first_range(make_second_range(F.Statements));
  return F.Where.File == Asked.File && F.Where.Line <= Asked.Line &&
         (F.Where.Line == Asked.Line ||
          any_of(Lines, [&](unsigned Line) { return Line >= Asked.Line; }) ||
          any_of(F.Calls, [&](const flow::Call &Made) {
            return covers(Made.Where, Made.Extent, Asked);
          }));
}

void RuleRunner::search(const SearchOptions &Options, Results &Out) {
  model::TorchFacts Torch;
  for (Facts &Unit : Units) {
    append_range(Out.Findings, Unit.Findings);
    if (const std::optional<Location> &Asked = Options.Explained)
      copy_if(Unit.Silences, std::back_inserter(Out.Reasons),
              [&](const Note &One) {
                return One.Where.Line == Asked->Line &&
                       One.Where.File == Asked->File;
              });
    Out.Others.merge(Unit.Reported);
    Torch.add(Unit.Torch);
  }
  Torch.settleKernels();
  Code.link();
  if (Options.Debug.IR && Options.Explained)
    for (const flow::Function &F : Code.functions())
      if (holdsLine(F, *Options.Explained))
        F.print(*Options.Debug.IR);

  const ProgramContext Linked{Code, Configured, Torch};
  WatchedSinks Watched;
  for (const Rule *R : Enabled)
    if (FlowRuleContext Context(idOf(*R), Linked, Watched, Out); R->CheckFlow)
      R->CheckFlow(Context);
  if (const std::optional<Location> &Asked = Options.Explained)
    erase_if(Watched.Sinks, [&](const WatchedSink &Sink) {
      return !covers(Sink.Made->Where, Sink.Made->Extent, *Asked);
    });
  CoverageTracker Tracker(Linked, Options, Out);
  for (const flow::LostCode &Lost : Losses)
    Tracker.addLoss(Lost);
  searchSinks(Linked, Watched, Options, Tracker, Out);
  Tracker.countCoverage();
  if (Options.ListsUndefined)
    Tracker.listUndefined();

  for (Finding &Found : Out.Findings)
    for (Origin &From : Found.Origins)
      if (Trigger &Planned = From.Trigger; !Planned.Faulty.empty())
        if (const model::TensorKind *Home =
                Torch.deviceOfKernel(Planned.Faulty.front().Id, Configured))
          Planned.Device = Home->Name;
}

Results RuleRunner::finish(const SearchOptions &Options) {
  Results Out;
  onLargeStack([&] { search(Options, Out); });
  settle(Out.Findings);
  return Out;
}

} // namespace backend_tidy
