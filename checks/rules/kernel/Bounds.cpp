// vulkan-kernel-bounds: a buffer that is indexed by the invocation's ID, whose
// test against a count is off by one or comes too late.
#include "checks/models/Traits.h"
#include "checks/rules/KernelRuleContext.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace backend_tidy::kernel;

namespace backend_tidy {

static bool isTest(const IdEvent &One) {
  return One.By->Code == Opcode::Compute;
}

/// `last` or `max_index` would make a test with `>` right.
static bool isCount(StringRef Name) {
  const std::string Own = Name.substr(Name.rfind('.') + 1).lower();
  return (model::hasTrait(Own, model::Trait::CountName) ||
          model::hasWord(Own, model::Trait::SizeWord)) &&
         !model::hasWord(Own, model::Trait::NotSizeWord) &&
         !model::hasWord(Own, model::Trait::LastIndexWord);
}

static void report(KernelRuleContext &Context, const IdEvent &Use,
                   const IdEvent &Test, Scenario Given, bool IsLate) {
  const spirv::Resource &Buffer = Context.Code.Takes.Resources[Use.By->First];
  const std::string &Name = Context.Code.Takes.Parameters[Test.Parameter].Name;
  const uint64_t Count = Given.Parameters[Test.Parameter];
  const char *Verb = Use.By->IsWrite ? "writes" : "reads";
  Given = Context
              .simplify({Given},
                        [&](const Observations &Seen) {
                          return any_of(Seen.Events, [&](const IdEvent &One) {
                            return One.By == Use.By && One.IsIndexedById &&
                                   One.LastId >= Count;
                          });
                        })
              .Given;
  Given.Parameters[Test.Parameter] = Count;
  Origin &From = Context.report(
      *Use.By,
      IsLate ? formatv("this {0} '{1}' before the ID is tested against '{2}', "
                       "and so past its end; move it behind the test",
                       Verb, Buffer.Name, Name)
                   .str()
             : formatv("this {0} '{1}' one past its end, as the test lets an "
                       "ID equal to '{2}' through; refuse that one too",
                       Verb, Buffer.Name, Name)
                   .str(),
      Given, taintOf(Test.Parameter),
      formatv("the invocation with the ID {0} {1} element {0}", Count, Verb));
  From.Notes.push_back({Context.placeOf(*Test.By), "the ID is tested here"});
  KernelTrigger &Planned = From.Trigger.Kernel;
  Planned.Buffer = Buffer.Name;
  Planned.Faulty.Elements = Count;
  // Two whole workgroups have no invocation to spare.
  Given.Parameters[Test.Parameter] = uint64_t{2} * Context.Code.LocalSize[0];
  Planned.Control = Context.inputFor(Given, taintOf(Test.Parameter));
  Planned.Control->Elements = Given.Parameters[Test.Parameter];
}

void checkKernelBounds(KernelRuleContext &Context) {
  if (!Context.Code.has(Opcode::AccessBuffer) ||
      Context.Code.Takes.Parameters.empty())
    return;
  const auto &[Given, Seen] = Context.runPastTheEnd();
  const ArrayRef<IdEvent> Events = Seen.Events;
  const IdEvent *Test = find_if(Events, isTest);
  if (Test == Events.end())
    return;
  const uint64_t Count = Given.Parameters[Test->Parameter];
  // With several bounds, or with work for the invocations past the count, the
  // buffers differ in their lengths.
  if (any_of(make_range(Test, Events.end()), [&](const IdEvent &One) {
        return isTest(One) ? One.Parameter != Test->Parameter ||
                                 One.LetsEqualPass != Test->LetsEqualPass
                           : One.By->IsWrite &&
                                 One.LastId >= Count + Test->LetsEqualPass;
      }))
    return;
  const bool IsOffByOne =
      Test->LetsEqualPass &&
      isCount(Context.Code.Takes.Parameters[Test->Parameter].Name);
  std::set<Location> Reported;
  for (const IdEvent &Use : Events) {
    const bool IsLate = &Use < Test;
    // A loop's counter may equal the ID in one of its rounds.
    if (Use.IsIndexedById &&
        all_of(Events,
               [&](const IdEvent &Other) {
                 return Other.By != Use.By || Other.IsIndexedById;
               }) &&
        (IsLate ? Use.LastId >= Count : IsOffByOne && Use.LastId == Count) &&
        Reported.insert(Context.placeOf(*Use.By)).second)
      report(Context, Use, *Test, Given, IsLate);
  }
}

} // namespace backend_tidy
