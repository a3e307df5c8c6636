#include "driver/init/Unbuilt.h"

#include "driver/config/ConfigurationReader.h"
#include "driver/init/Clangd.h"
#include "driver/init/NewFile.h"
#include "driver/init/Outlook.h"
#include "driver/init/SettingsText.h"
#include "driver/project/FileKinds.h"
#include "driver/project/GpuFlags.h"
#include "driver/report/Report.h"
#include "driver/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy::init {

constexpr size_t MaxNamedPatterns = 4;

namespace {

/// A configuration, and the sources and missing headers that follow from it.
struct Draft {
  Configuration Config;
  std::vector<SourceFile> Files;
  MissingHeaders Missing;
};

} // namespace

static Expected<Draft> tryOut(const Configuration &Config) {
  Expected<Database> Sources = Database::open(Config, {}, Config.Roots);
  if (!Sources)
    return Sources.takeError();
  return Draft{Config, Sources->files(),
               findMissingHeaders(Config, Sources->files())};
}

/// \p Config, as it will be once \p Text is merged into it.
static Configuration merged(Configuration Config, StringRef Text) {
  cantFail(readConfiguration(ConfigurationNames.front(), Text, Config));
  return Config;
}

/// A header that a new include folder brings may need another.
static Expected<Draft> findIncludeFolders(const Configuration &Given,
                                          Layout &Project) {
  while (true) {
    Expected<Draft> Tried = tryOut(merged(Given, settingsFor(Project, {})));
    bool HasGrown = false;
    if (Tried)
      for (const auto &[Name, Users] : Tried->Missing)
        HasGrown |= Project.Includes.addFolderFor(
            Name, relativePath(Users.front(), Project.Root));
    if (!HasGrown)
      return Tried;
  }
}

static void describeTorch(const TorchInstallation &Torch) {
  outs() << "Found PyTorch " << Torch.Version
         << (Torch.Version.empty() ? "in " : " in ") << Torch.Headers << ".\n";
  const auto Describe = [](StringRef Name, StringRef Folder, StringRef Cure) {
    if (Folder.empty())
      outs() << "Found no headers of " << Name << "; " << Cure << ".\n";
    else
      outs() << "Found " << Name << " in " << Folder << ".\n";
  };
  Describe("Python", Torch.PythonHeaders, "the package python3-dev has them");
  Describe("pybind11", Torch.PybindHeaders, "'pip install pybind11' adds them");
}

static void describeSources(const Draft &Tried, const Layout &Project) {
  const size_t OnGpu = count_if(
      Tried.Files, [](const SourceFile &One) { return isGpuSource(One.Path); });
  outs() << "Found " << countOf(Tried.Files.size(), "source file")
         << (OnGpu == 0 ? "" : ", " + utostr(OnGpu) + " of them for a GPU")
         << ", and "
         << countOf(Project.Includes.folders().size(), "include folder")
         << ".\n";
  for (const bool Generated : {false, true}) {
    std::vector<StringRef> Patterns;
    copy_if(
        make_first_range(Tried.Missing), std::back_inserter(Patterns),
        [&](StringRef One) { return isGenerated(One, Project) == Generated; });
    if (!Patterns.empty())
      outs() << (Generated ? "Missing, as the build generates them: "
                           : "Missing, from an SDK or another library: ")
             << join(Patterns, " ") << '\n';
  }
}

static void describeExclusions(const Layout &Project) {
  for (const auto &[Reason, Some] : Project.LeftOut) {
    const Paths Patterns = patternsFor(Some, Project);
    const size_t Unnamed =
        Patterns.size() - std::min(Patterns.size(), MaxNamedPatterns);
    outs() << "Left out. " << Reason << ": "
           << join(drop_end(Patterns, Unnamed), " ")
           << (Unnamed == 0 ? "" : " and " + utostr(Unnamed) + " more") << '\n';
  }
}

/// clangd counts a relative path from each file's own folder.
static std::vector<std::string>
flagsForEditor(const Layout &Project,
               const std::optional<TorchInstallation> &Torch) {
  std::vector<std::string> Flags;
  if (Torch) {
    Flags = Torch->flags();
    Flags.push_back("-std=c++" + utostr(Torch->Standard));
  }
  append_range(Flags, Project.Flags);
  for (const std::string &Folder : Project.Includes.folders())
    Flags.push_back("-I" + joinPath(Project.Root, Folder));
  return Flags;
}

static Expected<ProjectAnalysis> analyse(const Configuration &Config,
                                         unsigned Jobs, cache::Store *Cache) {
  outs() << "Reading the sources. The cache keeps the result for 'check'.\n";
  outs().flush();
  SourceText Text(Config.Tree);
  return analyseProject({.Paths = Config.Roots},
                        {Config, Jobs, /*WantsCatalogues=*/false,
                         /*SkipsLibraryBodies=*/true},
                        Cache, Text);
}

static std::string withoutComments(StringRef Text) {
  std::string Kept;
  for (const StringRef Line : split(Text, '\n'))
    if (!Line.empty() && !Line.starts_with("#") &&
        !Line.starts_with("version:"))
      Kept += Line.str() + "\n";
  return Kept;
}

/// Returns whether the settings are now in force.
static Expected<bool> writeSettings(const Configuration &Given,
                                    StringRef Text) {
  // An earlier `init` has left the template, for want of PyTorch.
  if (!Given.File.empty() && readFile(Given.File) == settingsTemplate()) {
    if (Error Failed = writeOwnFile(Given.File, Text))
      return Failed;
    return true;
  }
  Expected<bool> Written = writeIfAbsent(Given.settingsPath(), Text);
  if (!Written || *Written)
    return Written;
  if (Given.SourceFiles.empty())
    outs() << "Merge this into it:\n\n" << withoutComments(Text) << '\n';
  return !Given.SourceFiles.empty();
}

Error setUpUnbuilt(const Configuration &Given, Layout &Project, unsigned Jobs,
                   cache::Store *Cache) {
  const std::string &Root = Given.Roots.front();
  const bool IsSetUp = !Given.SourceFiles.empty();
  Expected<Draft> Tried =
      IsSetUp ? tryOut(Given) : findIncludeFolders(Given, Project);
  if (!Tried)
    return Tried.takeError();
  Tried->Missing = groupByLibrary(Tried->Missing, Project);
  std::optional<TorchInstallation> Torch;
  if (!Tried->Config.Torch.empty())
    describeTorch(
        Torch.emplace(cantFail(findTorch(Tried->Config.Torch, Root))));
  describeSources(*Tried, Project);
  if (!IsSetUp)
    describeExclusions(Project);

  const auto Patterns = make_first_range(Tried->Missing);
  Leniency Allowed{.Stubs = {Patterns.begin(), Patterns.end()}};
  Expected<ProjectAnalysis> Whole =
      analyse(IsSetUp ? Given : merged(Given, settingsFor(Project, Allowed)),
              Jobs, Cache);
  if (!Whole)
    return Whole.takeError();
  Allowed.FailsOnIncomplete = Whole->Warnings.empty() && Whole->Errors.empty();
  Allowed.HasParseErrors = !Allowed.Stubs.empty() ||
                           Whole->AnalysedInPart != 0 || Whole->Failed != 0;
  Expected<bool> IsInForce =
      writeSettings(Given, settingsFor(Project, Allowed));
  if (!IsInForce)
    return IsInForce.takeError();
  const bool LacksCuda = any_of(Tried->Files, [](const SourceFile &One) {
    return languageOf(One) == GpuLanguage::Cuda &&
           !hasSdk(One, GpuLanguage::Cuda);
  });
  if (Error Failed = setUpClangd(Root, /*Database=*/"",
                                 flagsForEditor(Project, Torch), LacksCuda))
    return Failed;
  writeOutlook(outs(), *Whole, Project, Tried->Missing, Tried->Files);
  outs() << "\nThe analysis has " << countOf(Whole->Findings.size(), "finding")
         << (*IsInForce ? ". For"
                        : ". Merge the settings above first; then, for")
         << " the report:\n  backend-tidy check\n";
  return Error::success();
}

} // namespace backend_tidy::init
