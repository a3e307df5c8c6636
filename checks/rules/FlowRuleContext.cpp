#include "checks/rules/FlowRuleContext.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy {

void FlowRuleContext::watch(Chooser Choose, bool FollowsPath) {
  for (const flow::Function &F : Code.functions())
    for (const flow::Call &Made : F.Calls)
      if (CheckerFactory Make = Choose(Made, F)) {
        Watched.Sinks.push_back(
            {{&F, &Made}, Rule, std::move(Make), FollowsPath});
        Out.Sinks.try_emplace(
            Made.Where,
            CallSite{Made.Extent, Made.Callee->baseName().str(), F.name()});
      }
}

void FlowRuleContext::filterFindings(
    function_ref<bool(const Origin &)> Accept) {
  erase_if(Out.Findings, [&](const Finding &Found) {
    return Found.Rule == nameOf(Rule) && !Accept(Found.lead());
  });
}

void FlowRuleContext::noteUnfitSetting(const Location &Where,
                                       const Twine &Message) {
  Out.Unchecked.insert({.Where = Where,
                        .Kind = IncompleteReason::Configuration,
                        .Message = Message.str(),
                        .Rule = Rule});
}

} // namespace backend_tidy
