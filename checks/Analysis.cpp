#include "checks/Analysis.h"

#include "checks/Accounting.h"
#include "checks/Inspection.h"
#include "checks/Threads.h"
#include "checks/Tracer.h"
#include "checks/model/Libraries.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy {

Facts Analysis::gather(clang::ASTContext &AST, flow::Sources &Files,
                       const flow::Completions *Added,
                       function_ref<void(const Inspection &)> Also) const {
  const model::LibraryNames Words(Configured);
  flow::Lowering Lowered(AST, Files, Words);
  Facts Gathered;
  Gathered.Code = Lowered.run(Added);
  Gathered.Torch = model::readTorchFacts(AST, Lowered);
  Inspection Unit{{}, AST, Files, Lowered, Configured, Gathered};
  for (const Rule *R : Enabled) {
    Unit.Rule = R->Name;
    if (R->Inspect)
      R->Inspect(Unit);
  }
  Gathered.Code.Losses = Lowered.takeLosses();
  if (Also)
    Also(Unit);
  return Gathered;
}

void Analysis::add(Facts Gathered, std::vector<unsigned> Files) {
  append_range(Losses, Gathered.Code.Losses);
  Code.add(std::exchange(Gathered.Code, {}), std::move(Files));
  Units.push_back(std::move(Gathered));
}

void Analysis::search(const SearchOptions &Options, Results &Out) {
  model::TorchFacts Torch;
  for (Facts &Unit : Units) {
    append_range(Out.Findings, Unit.Findings);
    Out.Others.merge(Unit.Reported);
    append_range(Torch.Kernels, Unit.Torch.Kernels);
    Torch.Enumerators.merge(Unit.Torch.Enumerators);
  }
  Torch.settleKernels();
  Code.link();

  const Subject Linked{Code, Configured, Torch};
  Watchlist Watched;
  for (const Rule *R : Enabled)
    if (Investigation Whole(R->Name, Linked, Watched, Out); R->Investigate)
      R->Investigate(Whole);
  if (const std::optional<Location> &Asked = Options.Explained)
    erase_if(Watched.Sinks, [&](const WatchedSink &Sink) {
      return !covers(Sink.Made->Where, Sink.Made->Extent, *Asked);
    });
  Accounting Books(Linked, Options, Out);
  for (const flow::Loss &Lost : Losses)
    Books.addLoss(Lost);
  traceSinks(Linked, Watched, Options, Books, Out);
  Books.countCoverage();
  if (Options.ListsUndefined)
    Books.listUndefined();

  for (Finding &Found : Out.Findings)
    for (Origin &From : Found.Origins)
      if (Trigger &Planned = From.Trigger; !Planned.Faulty.empty())
        if (const model::TensorKind *Home =
                Torch.deviceOfKernel(Planned.Faulty.front().Id, Configured))
          Planned.Device = Home->Name;
}

Results Analysis::finish(const SearchOptions &Options) {
  Results Out;
  onLargeStack([&] { search(Options, Out); });
  settle(Out.Findings);
  return Out;
}

} // namespace backend_tidy
