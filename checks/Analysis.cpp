#include "checks/Analysis.h"

#include "checks/Inspection.h"
#include "checks/Investigation.h"
#include "checks/model/Libraries.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/thread.h"

using namespace llvm;

namespace backend_tidy {

Facts Analysis::gather(clang::ASTContext &AST,
                       flow::Sources::FileTest IsProjectFile,
                       function_ref<void(const Inspection &)> Also) const {
  flow::Sources Files(AST.getSourceManager(), std::move(IsProjectFile));
  const model::LibraryNames Words(Configured);
  flow::Lowering Lowered(AST, Files, Words);
  Facts Gathered;
  Gathered.Code = Lowered.run();
  Gathered.Torch = model::readTorchFacts(AST, Lowered);
  Inspection Unit{{}, AST, Files, Lowered, Configured, Gathered};
  for (const Rule *R : Enabled) {
    Unit.Rule = R->Name;
    if (R->Inspect)
      R->Inspect(Unit);
  }
  if (Also)
    Also(Unit);
  return Gathered;
}

void Analysis::add(Facts Gathered, unsigned Rank) {
  Code.add(std::exchange(Gathered.Code, {}), Rank);
  Units.emplace(Rank, std::move(Gathered));
}

void Analysis::search(Results &Out) {
  model::TorchFacts Torch;
  for (auto &[Rank, Unit] : Units) {
    append_range(Out.Findings, Unit.Findings);
    Out.Others.merge(Unit.Reported);
    append_range(Torch.Kernels, Unit.Torch.Kernels);
    Torch.Enumerators.merge(Unit.Torch.Enumerators);
  }
  sort(Torch.Kernels);
  Torch.Kernels.erase(unique(Torch.Kernels), Torch.Kernels.end());
  Code.link();

  const model::Libraries Models(Configured, Torch);
  for (const Rule *R : Enabled) {
    if (!R->Investigate)
      continue;
    // A world of its own keeps a rule's results the same whichever others run.
    flow::World W(Code, Models);
    flow::Solver Solve(W.T, W.Limits.Solver);
    Investigation Whole(R->Name, W, Solve, Configured, Torch, Out);
    R->Investigate(Whole);
  }

  for (Finding &Found : Out.Findings)
    for (Origin &From : Found.Origins)
      if (Trigger &Planned = From.Trigger; !Planned.Faulty.empty())
        if (const model::TensorKind *Home =
                Torch.deviceOfKernel(Planned.Faulty.front().Id, Configured))
          Planned.Device = Home->Name;
}

Results Analysis::finish() {
  Results Out;
  thread(std::optional(AnalysisStackSize), [&] { search(Out); }).join();
  settle(Out.Findings);
  return Out;
}

} // namespace backend_tidy
