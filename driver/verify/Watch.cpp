// Runs the user's own command under the layer, and joins what it did to
// findings.
#include "driver/SourceText.h"
#include "driver/verify/Attribution.h"
#include "driver/verify/Scratch.h"
#include "driver/verify/Verify.h"
#include "runtime/layer/Environment.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using backend_tidy::trace::Event;

namespace backend_tidy::verify {

constexpr StringLiteral LayerRule = "vulkan-zero-size-allocation";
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

/// A finding for a violation that the analysis did not foresee.
static Finding findingFor(const Record &Violation, const Blame &Blamed,
                          const CallSites &Known) {
  Finding Made{.Rule = LayerRule.str()};
  Origin From{.Message = "at run time, " + Violation.Detail};
  if (!Blamed.Calls.empty()) {
    Made.Where = Blamed.Calls.front();
    Made.Function = Known.at(Made.Where).Function;
    From.Message += "; skip the allocation for empty input";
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
  for (const Frame &Caller :
       ArrayRef(Blamed.Path).take_front(MaxCallersNoted + 1))
    if (&Caller != &Blamed.Path.front())
      From.Notes.push_back(
          {Caller.Where, "called from '" + Caller.Function + "'"});
  Made.Origins = {std::move(From)};
  return Made;
}

static bool concerns(const Blame &Blamed, ArrayRef<std::string> Paths) {
  return Blamed.Path.empty() || any_of(Blamed.Path, [&](const Frame &One) {
           return any_of(Paths, [&](StringRef Path) {
             return isInside(One.Where.File, Path);
           });
         });
}

static std::string whyUnseen(const Finding &Found, const CallSites &Known,
                             bool SawCalls, bool SawLines) {
  if (Found.lead().Trigger.Shows != Symptom::InvalidCall)
    return "--run sees only Vulkan calls; verify without it";
  if (!SawCalls)
    return "the command made no allocation through Vulkan's loader; if it "
           "found "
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

Expected<Shortfalls> watchCommand(Survey &Whole, const Configuration &Config,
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
  const Ending Ended = run(Tests);

  Attribution Stacks(Config, Whole.Calls);
  std::map<Location, Evidence> AtCall;
  std::vector<Finding> Unforeseen;
  const std::vector<Record> Records = readTraces(Traces);
  bool SawLines = false;
  for (const Record &Next : Records) {
    // A probe's faults are for the test that uses it to judge.
    const bool IsViolation = Next.Kind == Event::Violation;
    if ((!IsViolation && Next.Kind != Event::Call) ||
        !Next.Subject.starts_with("vk"))
      continue;
    const Blame Blamed = Stacks.blame(*Next.Where);
    SawLines |= !Blamed.Path.empty();
    const Evidence Seen{
        IsViolation ? Verdict::Confirmed : Verdict::NotReproduced,
        IsViolation
            ? Next.Detail
            : "the command made only valid calls here, the first with " +
                  Next.Detail,
        *Chosen.Command};
    for (const Location &Call : Blamed.Calls)
      if (AtCall[Call].Reached < Seen.Reached)
        AtCall[Call] = Seen;
    if (IsViolation && concerns(Blamed, Paths) &&
        none_of(Whole.Findings, [&](const Finding &Found) {
          return is_contained(Blamed.Calls, Found.Where);
        }))
      Unforeseen.emplace_back(findingFor(Next, Blamed, Whole.Calls)).Verified =
          Seen;
  }

  for (Finding &Found : Whole.Findings) {
    const auto Seen = AtCall.find(Found.Where);
    // A valid call of VMA's says nothing of those that it refused.
    const bool Tells =
        Seen != AtCall.end() && Found.Rule == LayerRule &&
        !StringRef(Whole.Calls.at(Found.Where).Callee).starts_with("vma");
    Found.Verified = Tells ? Seen->second
                           : Evidence{Verdict::NotRun,
                                      whyUnseen(Found, Whole.Calls,
                                                !Records.empty(), SawLines),
                                      *Chosen.Command};
  }
  if (any_of(Config.Rules,
             [](const Rule *R) { return R->Name == LayerRule; })) {
    settle(Unforeseen);
    dropSuppressed(Unforeseen, Text);
    append_range(Whole.Findings, Unforeseen);
    std::ranges::stable_sort(Whole.Findings, {}, &Finding::Where);
  }
  Shortfalls Lacking;
  if (!Ended.Succeeded)
    Lacking.push_back("the command given with --run " + Ended.How);
  return Lacking;
}

} // namespace backend_tidy::verify
