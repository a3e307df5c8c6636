#include "driver/init/Outlook.h"

#include "driver/project/GpuFlags.h"
#include "driver/report/Report.h"

#include "llvm/ADT/STLExtras.h"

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

static std::vector<Remedy> remediesFor(const ProjectAnalysis &Whole,
                                       Layout &Project,
                                       const MissingHeaders &Missing,
                                       ArrayRef<SourceFile> Files) {
  std::map<std::string, std::vector<std::string>> Helped;
  for (const auto &[Pattern, Users] : Missing)
    Helped[isGenerated(Pattern, Project) ? "generate " + Pattern
                                         : "provide " + Pattern] = Users;
  for (const SourceFile &File : Files)
    if (const GpuLanguage Language = languageOf(File);
        Language != GpuLanguage::None && !hasSdk(File, Language))
      Helped[Language == GpuLanguage::Cuda ? "install the CUDA SDK"
                                           : "install ROCm"]
          .push_back(File.Path);
  std::vector<Remedy> All;
  for (const auto &[Action, Users] : Helped) {
    Remedy One{Action};
    std::set<std::string> Read;
    for (const std::string &User : Users)
      for (const std::string &File :
           Project.Includes.follow(relativePath(User, Project.Root)))
        Read.insert(joinPath(Project.Root, File));
    for (const std::string &File : Read)
      if (const auto Found = Whole.CoveredByFile.find(File);
          Found != Whole.CoveredByFile.end() &&
          Found->second.FunctionsSkipped + Found->second.FunctionsOpaque != 0) {
        One.Stake += Found->second;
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
    Out << "In " << Covered.FunctionsOpaque
        << " of those, the names that missing headers would declare are "
           "opaque.\n";
  if (Whole.Failed != 0)
    Out << countOf(Whole.Failed, "file")
        << " could not be read at all; their functions are not counted.\n";
  const std::vector<Remedy> Remedies =
      remediesFor(Whole, Project, Missing, Files);
  if (Remedies.empty() && Covered.FunctionsSkipped == 0)
    return;
  Out << "To raise that:\n";
  for (const auto &[Action, Stake, Count] :
       ArrayRef(Remedies).take_front(MaxRemedies))
    Out << "  " << Action << ": up to " << Stake.FunctionsSkipped
        << " skipped and " << Stake.FunctionsOpaque << " opaque, in "
        << countOf(Count, "file") << '\n';
  Out << "  build the project with a compilation database, which has its exact "
         "flags\n";
}

} // namespace backend_tidy::init
