#include "driver/report/RunSummary.h"

#include "driver/report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace backend_tidy {

/// Places that are named for one reason.
constexpr size_t MaxNamed = 10;
/// An error in a header is one for each file that includes it.
constexpr size_t MaxAtOnePlace = 3;

bool wantsColour(const raw_ostream &Out) {
  return Out.has_colors() &&
         sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

Error requireCoverage(const ProjectAnalysis &Whole, const Configuration &Config,
                      ArrayRef<std::string> Paths) {
  const bool SawNothing = Whole.Unseen.size() == Paths.size();
  // A setup.py beside the sources must not pass for the project.
  if (Whole.LacksDatabase && !Whole.HasNativeCode && !SawNothing)
    return createStringError(
        "no C or C++ file was analysed: the compilation database lists none of "
        "this project's; generate the database again, or name another with -p");
  for (const std::string &Path : Whole.Unseen) {
    const bool IsExcluded = !Config.isProjectFile(Path) ||
                            !Config.isProjectFile(joinPath(Path, "*"));
    const std::string Message =
        "nothing in '" + displayPath(Path) + "' was analysed: " +
        (IsExcluded
             ? "the configuration excludes it"
             : "the compilation database has no C or C++ file that reads it; "
               "generate the database again, name another with -p, or give the "
               "compiler's flags after --");
    if (SawNothing && !IsExcluded)
      return createStringError(Message);
    errs() << "backend-tidy: warning: " << Message << '\n';
  }
  return Error::success();
}

namespace {

struct Diagnostic {
  Note Said;
  /// What others must have in common with it to be counted instead of named.
  std::string Likeness;
  std::optional<Location> Cause = {};
};

} // namespace

static void writeSome(StringRef Level, ArrayRef<Diagnostic> All) {
  StringMap<size_t> Total;
  StringMap<size_t> Named;
  std::map<Location, size_t> TotalAt;
  std::map<Location, size_t> NamedAt;
  for (const Diagnostic &One : All) {
    ++Total[One.Likeness];
    ++TotalAt[One.Said.Where];
  }
  for (const auto &[Said, Likeness, Cause] : All) {
    const Location &Where = Said.Where;
    if (++NamedAt[Where] > MaxAtOnePlace || ++Named[Likeness] > MaxNamed)
      continue;
    writeDiagnostic(errs(), Where, Level, Said.Message);
    if (Cause)
      writeDiagnostic(errs(), *Cause, "note", "the cause is here");
    if (NamedAt[Where] == MaxAtOnePlace && TotalAt[Where] > MaxAtOnePlace)
      writeDiagnostic(errs(), Where, "note",
                      "likewise " +
                          countOf(TotalAt[Where] - MaxAtOnePlace, "more time"));
    if (Named[Likeness] == MaxNamed && Total[Likeness] > MaxNamed)
      writeDiagnostic(errs(), Where, "note",
                      "likewise at " +
                          countOf(Total[Likeness] - MaxNamed, "more place"));
  }
}

void writeIncomplete(StringRef Level, ArrayRef<Incomplete> Unchecked) {
  std::vector<Diagnostic> All;
  for (const Incomplete &One : Unchecked) {
    const std::string Text = describe(One);
    All.push_back(
        {{One.Where, Text},
         One.Function.empty()
             ? Text
             : (nameOf(One.Kind) + (One.Rule ? nameOf(*One.Rule) : "")).str()});
    if (One.cause().File != One.Where.File ||
        One.cause().Line != One.Where.Line)
      All.back().Cause = One.Cause;
  }
  errs().enable_colors(wantsColour(errs()));
  writeSome(Level, All);
}

void writeSummary(const ProjectAnalysis &Whole, std::optional<size_t> Fixed) {
  errs().enable_colors(wantsColour(errs()));
  writeSome("note", map_to_vector(Whole.Remarks, [](const Note &Remark) {
              return Diagnostic{Remark, Remark.Message};
            }));
  writeIncomplete("warning", Whole.Warnings);
  writeIncomplete("error", Whole.Errors);
  if (Whole.LacksSinks && Whole.Errors.empty())
    errs()
        << "backend-tidy: warning: no sink was seen; if the project has Vulkan "
           "or backend code, turn on the build option for it, in the "
           "compilation database or under 'compile: add'\n";
  if (Whole.HasNativeCode)
    errs() << "backend-tidy: coverage: " << describe(Whole.Covered) << '\n';
  errs() << "backend-tidy: " << countOf(Whole.Findings.size(), "finding");
  const auto Mention = [](size_t Count, StringRef What) {
    if (Count != 0)
      errs() << ", " << Count << " " << What;
  };
  for (const Verdict Reached :
       {Verdict::Confirmed, Verdict::NotReproduced, Verdict::NotRun})
    Mention(count_if(Whole.Findings,
                     [&](const Finding &Found) {
                       return Found.Verified &&
                              Found.Verified->Reached == Reached;
                     }),
            nameOf(Reached));
  if (Fixed)
    errs() << ", " << *Fixed << " fixed";
  Mention(Whole.Suppressed, "suppressed");
  Mention(Whole.Known, "known from before");
  errs() << "; " << countOf(Whole.Analysed, "file") << " analysed";
  if (Whole.AnalysedInPart != 0)
    errs() << " (" << Whole.AnalysedInPart << " in part)";
  errs() << ", " << Whole.Skipped << " skipped, " << Whole.Failed << " failed; "
         << countOf(Whole.Sinks, "sink") << " seen\n";
}

} // namespace backend_tidy
