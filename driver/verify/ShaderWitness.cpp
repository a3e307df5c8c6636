#include "driver/verify/ShaderWitness.h"

#include "driver/parse/ShaderCompiler.h"
#include "driver/support/Files.h"
#include "driver/verify/Control.h"
#include "driver/verify/Trace.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using backend_tidy::trace::Event;

namespace backend_tidy::verify {

constexpr size_t MaxOriginsTried = 5;
/// For a fault behind a test of the data: the infinities of both widths.
constexpr auto ExtremeWords = std::to_array<StringLiteral>(
    {"0xFC00FC00", "0xFF800000", "0x7C007C00", "0x7F800000"});

namespace {

struct ShaderRun {
  std::string Fault, Lacks;
  /// Why a run without a fault tells nothing.
  std::string Obstacle;
  bool ReachedTheLine = false;
};

} // namespace

std::string shaderRunner(const Options &Chosen) {
  return Chosen.Prefix + "/libexec/backend-tidy/run-shader";
}

static Words argumentsFor(const Finding &Found, const KernelTrigger &Planned,
                          const KernelInput &Given) {
  Words Arguments{Found.Rule};
  for (const auto &[Name, Value] : Given.Parameters)
    Arguments.push_back(formatv("{0}={1}", Name, Value));
  for (const auto &[Id, Value] : Planned.Constants)
    Arguments.push_back(formatv("constant:{0}={1}", Id, Value));
  if (!Planned.Buffer.empty())
    Arguments.push_back(
        formatv("elements:{0}={1}", Planned.Buffer, Given.Elements));
  return Arguments;
}

/// A module from elsewhere may name its source by another path.
static bool isAt(StringRef Place, const Location &Where) {
  const auto [File, Line] = Place.rsplit(':');
  return File.empty() ||
         (Line == std::to_string(Where.Line) &&
          sys::path::filename(File) == sys::path::filename(Where.File));
}

static ShaderRun runShader(const std::string &Module, const Words &Arguments,
                           const Finding &Found, const Options &Chosen,
                           Scratch &Folders) {
  const std::string Traces = Folders.folder();
  Launch Child{{shaderRunner(Chosen), Module},
               Folders.folder(),
               Traces + ".log",
               {{trace::TraceVariable, Traces}},
               &Chosen.Within};
  append_range(Child.Arguments, Arguments);
  ShaderRun Seen;
  const std::string Ended =
      "before any fault showed, the run " + run(Child).How;
  bool HasReturned = false;
  for (const TraceRecord &Next : readTraces(Traces)) {
    HasReturned |= Next.Kind == Event::Return;
    if (Next.Kind == Event::Violation && Next.Code == Found.Rule &&
        isAt(Next.Subject, Found.Where))
      Seen.Fault = Next.Detail;
    else if (Next.Kind == Event::Line)
      Seen.ReachedTheLine |= isAt(Next.Subject, Found.Where);
    else if (Next.Kind == Event::NoDevice)
      Seen.Obstacle = Seen.Lacks = Next.Detail;
    else if (Next.Kind == Event::Uncaught || Next.Kind == Event::Unwatched)
      Seen.Obstacle = "the shader could not be watched: " + Next.Detail;
  }
  if (Seen.Obstacle.empty() && !HasReturned)
    Seen.Obstacle =
        Ended + "; the device may lack a feature that the shader needs";
  if (Seen.Obstacle.empty() && !Seen.ReachedTheLine)
    Seen.Obstacle = "the shader ran without reaching this line";
  return Seen;
}

static ShaderResult tryOrigin(const Finding &Found, const Origin &From,
                              const Options &Chosen, Scratch &Folders) {
  const KernelTrigger &Planned = From.Trigger.Kernel;
  const CompiledShader Compiled = compileShader(
      From.Declared.File, Planned.Defines, Planned.IncludeFolders, Overlay());
  if (Compiled.Failure)
    return {{Verdict::NotRun, Compiled.Failure->Message}};
  const std::string Module = Folders.folder() + "/shader.spv";
  if (Error Failed = writeFile(
          Module, {reinterpret_cast<const char *>(Compiled.Code.data()),
                   Compiled.Code.size() * sizeof(uint32_t)}))
    return {{Verdict::NotRun, toString(std::move(Failed))}};

  ShaderResult Out{
      {.Called = From.Function, .Input = Planned.Faulty.describe()},
      "",
      &From,
      argumentsFor(Found, Planned, Planned.Faulty)};
  ShaderRun Run = runShader(Module, Out.Arguments, Found, Chosen, Folders);
  for (const StringRef Word : ExtremeWords) {
    if (!Planned.NeedsData || !Run.Fault.empty() || !Run.Lacks.empty())
      break;
    Words Filled = Out.Arguments;
    Filled.push_back("fill:all=" + Word.str());
    if (ShaderRun Other = runShader(Module, Filled, Found, Chosen, Folders);
        !Other.Fault.empty()) {
      Run = std::move(Other);
      Out.Arguments = std::move(Filled);
      Out.Seen.Input += (Out.Seen.Input.empty() ? "" : ", ") +
                        ("each word of the buffers = " + Word).str();
    }
  }
  Out.Lacks = Run.Lacks;
  Evidence &Seen = Out.Seen;
  if (Run.Fault.empty()) {
    Seen.Reached =
        Run.Obstacle.empty() ? Verdict::NotReproduced : Verdict::NotRun;
    Seen.Observed = Run.Obstacle.empty()
                        ? "the line ran, and showed no such fault"
                        : Run.Obstacle;
    return Out;
  }
  Seen.Reached = Verdict::Confirmed;
  Seen.Observed = Run.Fault;
  if (Planned.Control) {
    const ShaderRun Control =
        runShader(Module, argumentsFor(Found, Planned, *Planned.Control), Found,
                  Chosen, Folders);
    addControl(Seen, Planned.Control->describe(), Control.Fault,
               Control.Obstacle.empty() ? "finished" : "could not be judged",
               Control.ReachedTheLine);
  }
  return Out;
}

ShaderResult proveShader(const Finding &Found, const Options &Chosen,
                         Scratch &Folders) {
  std::optional<ShaderResult> Best;
  for (const Origin &From :
       ArrayRef(Found.Origins).take_front(MaxOriginsTried)) {
    ShaderResult Next = tryOrigin(Found, From, Chosen, Folders);
    if (!Best || Next.Seen.Reached > Best->Seen.Reached)
      Best = std::move(Next);
    if (Best->Seen.Reached == Verdict::Confirmed)
      break;
  }
  return *Best;
}

} // namespace backend_tidy::verify
