#include "driver/Summary.h"

#include "driver/report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace backend_tidy {

constexpr size_t MaxNamedOmissions = 10;

bool wantsColour(const raw_ostream &Out) {
  return Out.has_colors() &&
         sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

Error requireCoverage(const Survey &Whole, const Configuration &Config,
                      ArrayRef<std::string> Paths) {
  const bool SawNothing = Whole.Unseen.size() == Paths.size();
  for (const std::string &Path : Whole.Unseen) {
    const bool IsExcluded = !Config.isProjectFile(Path) ||
                            !Config.isProjectFile(joinPath(Path, "*"));
    const std::string Message =
        "nothing in '" + displayPath(Path) + "' was analysed: " +
        (IsExcluded
             ? "the configuration excludes it"
             : "the compilation database has no C or C++ file that reads it; "
               "generate the database again, or name another with -p");
    if (SawNothing && !IsExcluded)
      return createStringError(Message);
    errs() << "backend-tidy: warning: " << Message << '\n';
  }
  return Error::success();
}

static void writeOmissions(const Survey &Whole) {
  for (const auto &[Reason, Files] : Whole.Omissions)
    for (const auto [Index, File] : enumerate(Files)) {
      const bool IsLast = Index + 1 == MaxNamedOmissions;
      const size_t Rest = Files.size() - Index - 1;
      writeDiagnostic(
          errs(), {File}, "note",
          "skipped" +
              (IsLast && Rest != 0 ? ", with " + countOf(Rest, "other") : "") +
              ": " + Reason);
      if (IsLast)
        break;
    }
}

void writeSummary(const Survey &Whole, const Configuration &Config,
                  std::optional<size_t> Fixed) {
  errs().enable_colors(wantsColour(errs()));
  writeOmissions(Whole);
  for (const Gap &G : Whole.Warnings)
    writeDiagnostic(errs(), G.Where, "warning", G.Reason);
  for (const Gap &G : Whole.Errors)
    writeDiagnostic(errs(), G.Where, "error", G.Reason);
  if (Whole.HasNativeCode && Whole.Calls.empty() && Whole.Everywhere.empty() &&
      Whole.Errors.empty() && any_of(Config.Rules, [](const Rule *R) {
        return R->Name.starts_with("vulkan-zero-");
      }))
    errs()
        << "backend-tidy: warning: no sink was seen; if the project has Vulkan "
           "or backend code, turn on the build option for it, and generate "
           "the compilation database again\n";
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
  errs() << "; " << countOf(Whole.Analysed, "file") << " analysed, "
         << Whole.Skipped << " skipped, " << Whole.Failed << " failed; "
         << countOf(Whole.Sinks, "sink") << " seen\n";
}

} // namespace backend_tidy
