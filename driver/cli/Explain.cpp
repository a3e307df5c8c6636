#include "driver/cli/Explain.h"

#include "driver/project/FileKinds.h"
#include "driver/report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy {

constexpr size_t MaxReasons = 8;

static std::string whyNoSink(const Location &Asked,
                             const ProjectAnalysis &Whole,
                             const Configuration &Config, SourceText &Text) {
  const StringRef Code = Text.whole(Asked.File);
  if (const unsigned Lines =
          Text.locate(Asked.File, Code.size() - !Code.empty()).Line;
      Asked.Line > Lines)
    return "no sink: the file has only " + countOf(Lines, "line");
  if (!Config.isProjectFile(Asked.File))
    return "not analysed: the configuration excludes this file";
  if (!is_contained(Whole.Seen, Asked.File))
    return "not analysed: no file of the compilation database reads this one";
  if (Whole.ShaderFiles.contains(Asked.File)) {
    for (const Incomplete &One : Whole.Warnings)
      if (One.Source == Asked.File || One.Affected.contains(Asked.File))
        return "not checked to its end: " + describe(One);
    return "no finding: no run of this shader, on the counts that are tried, "
           "shows a fault here";
  }
  if (isPython(Asked.File))
    return "no finding: no test here shows a device or layout that a call "
           "fails for";
  std::optional<unsigned> Nearest;
  const auto Distance = [&](unsigned Line) {
    return AbsoluteDifference(Line, Asked.Line);
  };
  for (const Location &Where : make_first_range(Whole.Calls))
    if (Where.File == Asked.File &&
        (!Nearest || Distance(Where.Line) < Distance(*Nearest)))
      Nearest = Where.Line;
  return "no sink: no enabled rule checks anything on this line, as this build "
         "compiles it" +
         (Nearest ? "; the nearest sink is on line " + utostr(*Nearest)
                  : "; for a size, 'sinks' in the configuration adds your own");
}

void explainLine(raw_ostream &Out, const Location &Asked,
                 const ProjectAnalysis &Whole, const Configuration &Config,
                 SourceText &Text) {
  const auto IsAsked = [&](const Location &Where) {
    const auto Call = Whole.Calls.find(Where);
    return covers(
        Where, Call == Whole.Calls.end() ? Span() : Call->second.Extent, Asked);
  };
  std::vector<Finding> Reported;
  copy_if(Whole.Findings, std::back_inserter(Reported),
          [&](const Finding &Found) { return IsAsked(Found.Where); });
  writeText(Out, {.Findings = Reported, .Text = Text});

  std::set<Note> Reasons(Whole.Reasons.begin(), Whole.Reasons.end());
  for (const SuppressionUse &One : Whole.Silenced)
    if (IsAsked(One.Finding))
      Reasons.insert(
          {One.Comment, "suppressed: by a comment [" + One.Rule + "]"});

  const bool IsSink = any_of(make_first_range(Whole.Calls), IsAsked);
  if (Reported.empty() && (IsSink || Reasons.empty()))
    writeDiagnostic(
        Out, Asked, "note",
        !IsSink ? whyNoSink(Asked, Whole, Config, Text)
        : Reasons.empty()
            ? "unreachable: no path through its function gets to this call"
            : "this call is not reported, for these reasons");
  const size_t Unnamed = Reasons.size() - std::min(Reasons.size(), MaxReasons);
  for (const auto &[Where, Reason] : drop_end(Reasons, Unnamed))
    writeDiagnostic(Out, Where, "note", Reason);
  if (Unnamed != 0)
    writeDiagnostic(Out, Asked, "note", "and " + countOf(Unnamed, "more path"));
  for (const auto &[Key, Name] : Whole.Hints)
    writeDiagnostic(Out, Asked, "note",
                    "this line in the configuration would report it: " +
                        Twine(Key) + ": [" + Name + "]");
}

} // namespace backend_tidy
