#include "checks/rules/FlowRuleContext.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy {

void FlowRuleContext::watch(Chooser Choose, bool FollowsPath) {
  for (const flow::Function &F : Code.functions())
    for (const flow::Call &Made : F.Calls)
      if (CheckerFactory Make = Choose(Made, F)) {
        Watched.Sinks.push_back({{&F, &Made},
                                 Rule,
                                 std::move(Make),
                                 FollowsPath,
                                 std::exchange(Premise, 0)});
        Out.Sinks.try_emplace(
            Made.Where,
            CallSite{Made.Extent, Made.Callee->baseName().str(), F.name()});
      }
}

DenseSet<const flow::Function *> FlowRuleContext::reachableFrom(
    function_ref<bool(const flow::Function &)> IsStart) const {
  SmallVector<const flow::Function *> Work;
  copy_if(make_pointer_range(Code.functions()), std::back_inserter(Work),
          [&](const flow::Function *F) { return IsStart(*F); });
  DenseSet<const flow::Function *> Reached;
  while (!Work.empty())
    if (const flow::Function *F = Work.pop_back_val(); Reached.insert(F).second)
      for (const flow::Call &Made : F->Calls)
        if (!Made.IsInert)
          append_range(Work, Code.reaches(Made, *F));
  return Reached;
}

bool FlowRuleContext::isReported(const Location &Where) const {
  return any_of(Out.Findings, [&](const Finding &Found) {
    return Found.Where == Where && Found.Rule == nameOf(Rule);
  });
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
