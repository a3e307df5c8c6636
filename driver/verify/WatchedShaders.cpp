#include "driver/verify/WatchedShaders.h"

#include "driver/verify/ShaderWitness.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using backend_tidy::trace::Event;

namespace backend_tidy::verify {

/// A module names its source as its compiler was given it, from any folder.
static std::optional<Location> lineOf(StringRef Place,
                                      const ProjectAnalysis &Whole) {
  auto [File, Number] = Place.rsplit(':');
  Location Where{canonicalPath(File), 0, 1};
  if (File.empty() || !to_integer(Number, Where.Line))
    return std::nullopt;
  while (File.consume_front("../") || File.consume_front("./"))
    continue;
  if (sys::fs::is_regular_file(Where.File))
    return Where;
  for (const std::string &Known : Whole.ShaderFiles)
    if (StringRef(Known).ends_with("/" + File.str()))
      return Location{Known, Where.Line, 1};
  return std::nullopt;
}

static Location hostsCall(const Blame &Blamed) {
  if (Blamed.Path.empty())
    return {canonicalPath(".")};
  Location Where = Blamed.Path.front().Where;
  Where.Column = std::max(Where.Column, 1U);
  return Where;
}

static Finding findingFor(const TraceRecord &Fault,
                          const std::optional<Location> &Line,
                          const Blame &Blamed) {
  const Location Where = Line.value_or(hostsCall(Blamed));
  const std::string Function = sys::path::filename(Where.File).str();
  Origin From{Function, Where, {Where}, "at run time, " + Fault.Detail};
  if (!Line)
    From.Message += "; compile the shader with -g to see its line";
  return {Fault.Code, Where, Function, {std::move(From)}};
}

std::vector<Finding> judgeShaders(ArrayRef<TraceRecord> Records,
                                  Attribution &Stacks,
                                  const Configuration &Config,
                                  const std::string &Command,
                                  ProjectAnalysis &Whole) {
  SmallVector<Finding *> Known;
  for (Finding &Found : make_filter_range(Whole.Findings, isInShader)) {
    Found.Verified = {Verdict::NotRun,
                      "the command did not run this line, or its shader was "
                      "compiled without -g; verify without --run",
                      Command};
    Known.push_back(&Found);
  }
  std::vector<Finding> Unforeseen;
  for (const TraceRecord &Next : Records) {
    if (Next.Kind == Event::Unwatched)
      if (const Incomplete Unwatched{hostsCall(Stacks.blame(*Next.Where)),
                                     IncompleteReason::Unsupported,
                                     "a shader here was not watched: " +
                                         Next.Detail};
          !is_contained(Whole.Warnings, Unwatched))
        Whole.Warnings.push_back(Unwatched);
    const bool IsFault = isShaderFault(Next) && Config.enables(Next.Code);
    if (!IsFault && Next.Kind != Event::Line)
      continue;
    const std::optional<Location> Line = lineOf(Next.Subject, Whole);
    const auto IsHere = [&](const Finding *Found) {
      return Line && covers(Found->Where, {}, *Line) &&
             (!IsFault || Found->Rule == Next.Code);
    };
    SmallVector<Finding *> Here(make_filter_range(Known, IsHere));
    const Blame Blamed = Stacks.blame(*Next.Where);
    if (IsFault && Here.empty())
      Here.push_back(&Unforeseen.emplace_back(findingFor(Next, Line, Blamed)));
    for (Finding *Found : Here) {
      if (Found->Verified && Found->Verified->Reached == Verdict::Confirmed)
        continue;
      Found->Verified = {IsFault ? Verdict::Confirmed : Verdict::NotReproduced,
                         IsFault ? Next.Detail
                                 : "the line ran, and showed no such fault",
                         Command};
      if (IsFault && Line && !Blamed.Path.empty())
        Found->Origins.front().Notes.push_back(
            {hostsCall(Blamed),
             "dispatched from '" + Blamed.Path.front().Function + "'"});
    }
  }
  return Unforeseen;
}

} // namespace backend_tidy::verify
