// vulkan-kernel-race: shared memory that one invocation writes and another
// uses, with no barrier between.
#include "checks/rules/KernelRuleContext.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace backend_tidy::kernel;

namespace backend_tidy {

static const char *verbFor(const Race::Use &One) {
  return One.By->Code == Opcode::LoadShared ? "reads" : "writes";
}

static void report(KernelRuleContext &Context, const Location &Where,
                   const KernelRuleContext::Run &First) {
  const auto [Given, Seen] =
      Context.simplify(First, [&](const Observations &One) {
        return One.Races.contains(Where);
      });
  const Race &Found = Seen.Races.at(Where);
  const std::string &Name =
      std::prev(Context.Code.SharedNames.upper_bound(Found.Cell))->second;
  const Location Other = Context.placeOf(*Found.Earlier.By);
  Origin &From = Context.report(
      *Found.Later.By,
      formatv("this {0} {1} while another invocation {2} the same element, so "
              "the result depends on the schedule; put barrier() between them",
              verbFor(Found.Later),
              Name.empty() ? "shared memory" : "'" + Name + "'",
              verbFor(Found.Earlier)),
      Given, /*Named=*/0,
      formatv("invocation {0} {1} what invocation {2} {3}",
              Found.Later.Invocation, verbFor(Found.Later),
              Found.Earlier.Invocation, verbFor(Found.Earlier)));
  From.Notes.push_back(
      {Other, formatv("invocation {0} {1} it here", Found.Earlier.Invocation,
                      verbFor(Found.Earlier))});
}

void checkKernelRace(KernelRuleContext &Context) {
  if (!Context.Code.has(Opcode::StoreShared))
    return;
  for (const KernelRuleContext::Run &One : Context.runs())
    if (One.Seen.Overrun) {
      Context.Cutoff = {Context.placeOf(*One.Seen.Overrun),
                        IncompleteReason::Unsupported,
                        "this goes past the end of a shared variable, so the "
                        "shader's races are not checked",
                        "mend the index, or give the host's specialization "
                        "constants under 'kernels: constants'"};
      return;
    }
  std::set<Location> Reported;
  for (const KernelRuleContext::Run &One : Context.runs())
    for (const auto &[Where, Found] : One.Seen.Races)
      if (Reported.insert(Where).second)
        report(Context, Where, One);
}

} // namespace backend_tidy
