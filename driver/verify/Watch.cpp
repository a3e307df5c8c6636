// Runs the user's own command under the layer, and joins what it did to
// findings.
#include "driver/project/SourceText.h"
#include "driver/support/Scratch.h"
#include "driver/verify/Attribution.h"
#include "driver/verify/ShaderWitness.h"
#include "driver/verify/WatchedShaders.h"
#include "runtime/layer/Environment.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using backend_tidy::trace::Event;

namespace backend_tidy::verify {

constexpr size_t MaxCallersNoted = 4;

/// The program or library that called Vulkan.
static std::string callerIn(const Stack &Frames) {
  for (const ReturnAddress &Raw : Frames)
    if (const StringRef Name = sys::path::filename(Raw.Module);
        !Name.starts_with("libBackendTidyShim") &&
        !Name.starts_with("libvulkan") && !Name.starts_with("libVkLayer"))
      return Raw.Module;
  return "";
}

static StringRef ruleOf(const TraceRecord &Violation,
                        const model::Settings &Configured) {
  const auto Has = [&](ArrayRef<model::Requirement> Needs) {
    return any_of(Needs, [&](const model::Requirement &Need) {
      return Need.Vuid == Violation.Code;
    });
  };
  if (StringRef(Violation.Code)
          .starts_with("VUID-VkComputePipelineCreateInfo-layout-079"))
    return trace::KernelBoundsCode;
  if (StringRef(Violation.Code).contains("-groupCount") &&
      StringRef(Violation.Subject).starts_with("vkCmdDispatch"))
    return "vulkan-dispatch-limit";
  for (const model::Command &Known : Configured.Commands)
    if (Has(Known.Sizes) || Has(Known.Handles))
      return Has(Known.Sizes) ? "vulkan-zero-size-range"
                              : "vulkan-null-resource";
  return "vulkan-zero-size-allocation";
}

/// A finding for a violation that the analysis did not foresee.
static Finding findingFor(const TraceRecord &Violation, StringRef Rule,
                          const Blame &Blamed, const CallSites &Known) {
  Finding Made{.Rule = Rule.str()};
  Origin From{.Message = "at run time, " + Violation.Detail};
  if (Rule == trace::KernelBoundsCode && !Blamed.Path.empty()) {
    Made.Where = Blamed.Path.front().Where;
    Made.Where.Column = std::max(Made.Where.Column, 1U);
    Made.Function = Blamed.Path.front().Function;
    From.Message += " (" + Violation.Code + ")";
  } else if (!Blamed.Calls.empty()) {
    Made.Where = Blamed.Calls.front();
    Made.Function = Known.at(Made.Where).Function;
    From.Message += Rule == "vulkan-dispatch-limit"
                        ? "; split the work"
                        : "; skip the call for empty input";
  } else if (!Blamed.Path.empty()) {
    Made.Where = Blamed.Path.front().Where;
    Made.Where.Column = std::max(Made.Where.Column, 1U);
    Made.Function = Blamed.Path.front().Function;
    From.Message += "; the call is made inside what this line calls: in a "
                    "library, or as a tail call, which -O0 or "
                    "-fno-optimize-sibling-calls would show";
  } else {
    Made.Where = {callerIn(*Violation.Where)};
    Made.Function = Violation.Subject;
    From.Message +=
        "; its stack has no line of the project, so build that with "
        "-O0 -g, or -g -fno-optimize-sibling-calls";
  }
  From.Function = Made.Function;
  From.Declared = Made.Where;
  From.Steps = {Made.Where};
  for (const StackFrame &Caller :
       ArrayRef(Blamed.Path).take_front(MaxCallersNoted + 1))
    if (&Caller != &Blamed.Path.front())
      From.Notes.push_back(
          {Caller.Where, "called from '" + Caller.Function + "'"});
  Made.Origins = {std::move(From)};
  return Made;
}

static bool concerns(const Blame &Blamed, ArrayRef<std::string> Paths) {
  return Blamed.Path.empty() || any_of(Blamed.Path, [&](const StackFrame &One) {
           return any_of(Paths, [&](StringRef Path) {
             return isInside(One.Where.File, Path);
           });
         });
}

static std::string whyUnseen(const Finding &Found, const CallSites &Known,
                             const Ending &Ended, bool SawCalls,
                             bool SawLines) {
  if (!isSeenByLayer(Found.lead().Trigger.Shows))
    return Found.lead().Trigger.Obstacle.empty()
               ? "--run sees only Vulkan calls; verify without it"
               : Found.lead().Trigger.Obstacle;
  if (!SawCalls)
    return "the command " + Ended.How +
           " and made no such call through Vulkan's loader; if it found "
           "no device, the package mesa-vulkan-drivers provides one";
  if (!SawLines)
    return "the command's stacks have no line of the project; build it with "
           "-O0 -g";
  if (StringRef(Known.at(Found.Where).Callee).starts_with("vma"))
    return "VMA refuses a zero before the layer can see it; verify without "
           "--run";
  return "the command did not reach this line; add a test that does, or verify "
         "without --run";
}

Expected<Shortfalls> watchCommand(ProjectAnalysis &Whole,
                                  const Configuration &Config,
                                  const Options &Chosen,
                                  ArrayRef<std::string> Paths,
                                  SourceText &Text) {
  Expected<std::unique_ptr<Scratch>> Folders = Scratch::create();
  if (!Folders)
    return Folders.takeError();
  const std::string Traces = (*Folders)->folder();
  Launch Tests{.Arguments = {"/bin/sh", "-c", *Chosen.Command},
               .Environment = layer::environment(Chosen.Prefix)};
  Tests.Environment.emplace_back(trace::TraceVariable, Traces);
  if (any_of(Config.Rules, std::mem_fn(&Rule::CheckKernel)))
    Tests.Environment.emplace_back(trace::InstrumentVariable, "1");
  const Ending Ended = run(Tests);

  Attribution Stacks(Config, Whole.Calls);
  // A violation speaks for one rule, and a valid call for all.
  std::map<std::pair<Location, StringRef>, Evidence> AtCall;
  std::vector<Finding> Unforeseen;
  const std::vector<TraceRecord> Records = readTraces(Traces);
  bool SawLines = false;
  for (const TraceRecord &Next : Records) {
    // A probe's faults are for the test that uses it to judge.
    const bool IsViolation = Next.Kind == Event::Violation;
    if ((!IsViolation && Next.Kind != Event::Call) ||
        !Next.Subject.starts_with("vk") || isShaderFault(Next))
      continue;
    const Blame Blamed = Stacks.blame(*Next.Where);
    SawLines |= !Blamed.Path.empty();
    const StringRef Rule = IsViolation ? ruleOf(Next, Config.Settings) : "";
    const Evidence Seen{
        IsViolation ? Verdict::Confirmed : Verdict::NotReproduced,
        IsViolation
            ? Next.Detail
            : "no call here showed this fault" +
                  (Next.Detail.empty() ? "" : "; the first had " + Next.Detail),
        *Chosen.Command};
    for (const Location &Call : Blamed.Calls)
      AtCall.try_emplace({Call, Rule}, Seen);
    if (concerns(Blamed, Paths) && Config.enables(Rule) &&
        none_of(Whole.Findings, [&](const Finding &Found) {
          return Found.Rule == Rule && is_contained(Blamed.Calls, Found.Where);
        }))
      Unforeseen.emplace_back(findingFor(Next, Rule, Blamed, Whole.Calls))
          .Verified = Seen;
  }

  append_range(Unforeseen,
               judgeShaders(Records, Stacks, Config, *Chosen.Command, Whole));
  for (Finding &Found : Whole.Findings) {
    if (isInShader(Found))
      continue;
    auto Seen = AtCall.find({Found.Where, Found.Rule});
    if (Seen == AtCall.end())
      Seen = AtCall.find({Found.Where, ""});
    // A valid call of VMA's says nothing of those that it refused.
    const bool Tells =
        Seen != AtCall.end() && isSeenByLayer(Found.lead().Trigger.Shows) &&
        !StringRef(Whole.Calls.at(Found.Where).Callee).starts_with("vma");
    Found.Verified = Tells ? Seen->second
                           : Evidence{Verdict::NotRun,
                                      whyUnseen(Found, Whole.Calls, Ended,
                                                !Records.empty(), SawLines),
                                      *Chosen.Command};
  }
  settle(Unforeseen);
  dropSuppressed(Unforeseen, Text);
  append_range(Whole.Findings, Unforeseen);
  std::ranges::stable_sort(Whole.Findings, {}, &Finding::Where);
  Shortfalls Lacking;
  if (!Ended.Succeeded)
    Lacking.push_back("the command given with --run " + Ended.How);
  if (Records.empty() &&
      !sys::Process::GetEnv("VK_LOADER_LAYERS_DISABLE").value_or("").empty())
    Lacking.emplace_back(layer::NotInserted);
  return Lacking;
}

} // namespace backend_tidy::verify
