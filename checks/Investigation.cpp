#include "checks/Investigation.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy {

void Investigation::watch(Chooser Open, bool FollowsPath) {
  for (const flow::Function &F : Code.functions())
    for (const flow::Call &Made : F.Calls)
      if (CaseMaker Make = Open(Made, F)) {
        Watched.Sinks.push_back(
            {{&F, &Made}, Rule, std::move(Make), FollowsPath});
        Out.Sinks.try_emplace(
            Made.Where,
            CallSite{Made.Extent, Made.Callee->baseName().str(), F.name()});
      }
}

void Investigation::filterFindings(function_ref<bool(const Origin &)> Accept) {
  erase_if(Out.Findings, [&](const Finding &Found) {
    return Found.Rule == Rule && !Accept(Found.lead());
  });
}

void Investigation::noteMisfit(const Location &Where, const Twine &Message) {
  Out.Gaps.insert({.Where = Where,
                   .Kind = GapKind::Configuration,
                   .Message = Message.str(),
                   .Rule = Rule.str()});
}

} // namespace backend_tidy
