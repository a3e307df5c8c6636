#include "driver/init/Outlook.h"

#include "driver/project/GpuFlags.h"
#include "driver/report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace backend_tidy::init {

constexpr size_t MaxRemedies = 6;

namespace {

struct Remedy {
  std::string Action;
  Coverage Stake = {}; ///< Of the files that it may help.
  size_t Files = 0;
};

} // namespace

/// The sources that each action would help.
static std::map<std::string, std::set<std::string>>
actionsFor(const Layout &Project, const MissingHeaders &Missing,
           ArrayRef<SourceFile> Files) {
  std::map<std::string, std::set<std::string>> Helped;
  for (const auto &[Pattern, Users] : Missing)
    Helped[(isGenerated(Pattern, Project) ? "generate " : "provide ") + Pattern]
        .insert(Users.begin(), Users.end());
  for (const SourceFile &File : Files)
    if (const GpuLanguage Language = languageOf(File);
        Language != GpuLanguage::None && !hasSdk(File, Language))
      Helped[Language == GpuLanguage::Cuda ? "install the CUDA SDK"
                                           : "install ROCm"]
          .insert(File.Path);
  return Helped;
}

static std::vector<Remedy> remediesFor(const ProjectAnalysis &Whole,
                                       Layout &Project,
                                       const MissingHeaders &Missing,
                                       ArrayRef<SourceFile> Files) {
  std::map<std::string, std::set<std::string>> Readers;
  for (const SourceFile &Source : Files)
    for (const std::string &File :
         Project.Includes.follow(relativePath(Source.Path, Project.Root)))
      Readers[joinPath(Project.Root, File)].insert(Source.Path);
  std::vector<Remedy> All;
  for (const auto &[Action, Helped] : actionsFor(Project, Missing, Files)) {
    Remedy One{Action};
    // What one of a header's readers lacks is not what the header lacks.
    for (const auto &[File, Covered] : Whole.CoveredByFile)
      if (Covered.FunctionsSkipped + Covered.FunctionsOpaque != 0 &&
          Readers.contains(File) && set_is_subset(Readers[File], Helped)) {
        One.Stake += Covered;
        ++One.Files;
      }
    if (One.Files != 0)
      All.push_back(std::move(One));
  }
  std::ranges::stable_sort(All, std::greater(), [](const Remedy &One) {
    return std::pair(One.Stake.FunctionsSkipped, One.Stake.FunctionsOpaque);
  });
  return All;
}

void writeOutlook(raw_ostream &Out, const ProjectAnalysis &Whole,
                  Layout &Project, const MissingHeaders &Missing,
                  ArrayRef<SourceFile> Files) {
  const Coverage &Covered = Whole.Covered;
  const size_t Checked = Covered.Functions - Covered.FunctionsSkipped;
  Out << '\n'
      << Checked * 100 / std::max<size_t>(Covered.Functions, 1)
      << "% of the functions can be checked: " << Checked << " of "
      << Covered.Functions << ".\n";
  if (Covered.FunctionsOpaque != 0)
    Out << Covered.FunctionsOpaque
        << " of those use names that nothing declares, which are opaque.\n";
  if (Whole.Failed != 0)
    Out << countOf(Whole.Failed, "file")
        << " could not be read at all; their functions are not counted.\n";
  const std::vector<Remedy> Remedies =
      remediesFor(Whole, Project, Missing, Files);
  if (Remedies.empty() && Covered.FunctionsSkipped == 0)
    return;
  Out << "To check more:\n";
  for (const auto &[Action, Stake, Count] :
       ArrayRef(Remedies).take_front(MaxRemedies))
    Out << "  " << Action << ", for up to " << Stake.FunctionsSkipped
        << " skipped and " << Stake.FunctionsOpaque << " opaque functions in "
        << countOf(Count, "file") << '\n';
  Out << "  build the project with a compilation database, which has its exact "
         "flags\n";
}

} // namespace backend_tidy::init
