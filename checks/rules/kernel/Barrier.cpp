// vulkan-kernel-barrier: a barrier that only some invocations reach.
#include "checks/rules/KernelRuleContext.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace backend_tidy::kernel;

namespace backend_tidy {

/// The first run of consecutive ones, with the verb that follows them.
static std::string describe(const Divergence &Found, uint32_t Group) {
  size_t First = 0;
  while (!Found.Missing[First])
    ++First;
  size_t End = First;
  while (End < Found.Missing.size() && Found.Missing[End])
    ++End;
  const size_t Others = Found.Missing.count() - (End - First);
  const bool IsOne = Found.Missing.count() == 1;
  return (IsOne ? "invocation " : "invocations ") + utostr(First) +
         (End - First > 1 ? " to " + utostr(End - 1) : "") +
         (Others != 0 ? " and " + utostr(Others) + " more" : "") +
         " of group " + utostr(Group) +
         (Found.HaveReturned ? (IsOne ? " returns before" : " return before")
          : IsOne            ? " does not reach"
                             : " do not reach") +
         " this barrier";
}

static void report(KernelRuleContext &Context, const Location &Where,
                   const KernelRuleContext::Run &First) {
  const auto HasFault = [&](const Observations &Seen) {
    return Seen.Divergences.contains(Where);
  };
  const auto [Given, Seen] = Context.simplify(First, HasFault);
  const auto &[Barrier, Found] = Seen.Divergences.at(Where);
  Origin &From = Context.report(
      *Barrier,
      Twine("only some invocations of a workgroup reach this barrier, which "
            "is undefined and can hang the device; ") +
          (Found.HaveReturned
               ? "guard the work with the test, and do not return"
               : "move it out of the branch, or give all the same number of "
                 "rounds"),
      Given, Found.Cause, describe(Found, Given.Group));
  From.Notes.push_back({Context.placeOf(*Found.Branch), "they part here"});
  if (const auto Control = Context.controlFor(Given, Found.Cause, HasFault))
    From.Trigger.Kernel.Control = Context.inputFor(*Control, Found.Cause);
}

void checkKernelBarrier(KernelRuleContext &Context) {
  if (!Context.Code.has(Opcode::Barrier))
    return;
  std::set<Location> Reported;
  for (const KernelRuleContext::Run &One : Context.runs())
    for (const auto &[Where, Found] : One.Seen.Divergences)
      if (Reported.insert(Where).second)
        report(Context, Where, One);
}

} // namespace backend_tidy
