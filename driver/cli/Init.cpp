#include "driver/cli/Init.h"

#include "driver/cli/Check.h"
#include "driver/init/Clangd.h"
#include "driver/init/Gates.h"
#include "driver/init/MissingHeaders.h"
#include "driver/init/NewFile.h"
#include "driver/init/SettingsText.h"
#include "driver/init/Unbuilt.h"
#include "driver/report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace backend_tidy {

constexpr int MaxSearchDepth = 3;
constexpr size_t MaxNamedHeaders = 20;

/// Where IDEs and presets put it, as in `out/build/debug`.
static std::string findDatabaseBelow(StringRef Root) {
  std::set<std::pair<int, std::string>> Found;
  std::error_code Ignored;
  for (sys::fs::recursive_directory_iterator
           It(Root, Ignored, /*follow_symlinks=*/false),
       End;
       It != End; It.increment(Ignored))
    if (const StringRef Name = sys::path::filename(It->path());
        Name == "compile_commands.json")
      Found.emplace(It.level(), It->path());
    else if (It.level() == MaxSearchDepth || Name.starts_with(".") ||
             init::isVendored(relativePath(It->path(), Root) + "/", Root))
      It.no_push();
  return Found.empty() ? "" : Found.begin()->second;
}

static void explainDatabases(StringRef Root) {
  const auto Has = [&](StringRef Name) {
    return sys::fs::exists(joinPath(Root, Name));
  };
  const bool IsCMake = Has("CMakeLists.txt");
  const bool IsSetuptools = Has("setup.py");
  outs() << "\nThere is no compilation database yet. Make one with the build's "
            "Vulkan or backend option on.\n";
  if (IsCMake || !IsSetuptools)
    outs() << "With CMake:\n"
              "  cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON\n";
  if (IsSetuptools || !IsCMake)
    outs() << "For a setuptools extension, with the package bear:\n"
              "  bear -- python3 setup.py build_ext --force\n"
              "or, after a build with Ninja, as PyTorch's BuildExtension does "
              "it:\n"
              "  ninja -C build/temp.* -t compdb > compile_commands.json\n";
  outs() << "Then run 'backend-tidy init' again.\n";
}

static void nameMissingHeaders(const Configuration &Config,
                               ArrayRef<SourceFile> Files) {
  init::MissingHeaders Users = init::findMissingHeaders(Config, Files);
  std::erase_if(Users, [&](const auto &Missing) {
    return matchesAny(Config.StubbedIncludes, Missing.first);
  });
  if (Users.empty())
    return;
  outs()
      << "\nThese headers are missing. Build the targets that generate them, "
         "install them,\nor list them under 'compile: stub-includes':\n";
  for (const auto &[Name, Needing] :
       drop_end(Users, Users.size() - std::min(Users.size(), MaxNamedHeaders)))
    outs() << "  " << Name << ", for " << displayPath(Needing.front())
           << (Needing.size() > 1
                   ? " and " + countOf(Needing.size() - 1, "other")
                   : "")
           << '\n';
  if (Users.size() > MaxNamedHeaders)
    outs() << "  and " << Users.size() - MaxNamedHeaders << " more\n";
}

static Error describeDatabase(const Configuration &Config, StringRef File,
                              bool IsFoundUnaided) {
  Expected<Database> Sources =
      Database::open(Config, {File.str()}, Config.Roots);
  if (!Sources)
    return Sources.takeError();
  outs() << "\nFound " << displayPath(File) << ", with "
         << countOf(Sources->files().size(), "file") << " to analyse.\n";
  outs().flush();
  nameMissingHeaders(Config, Sources->files());
  std::string Check = "backend-tidy check";
  if (raw_string_ostream Out(Check); !IsFoundUnaided)
    sys::printArg(Out << " -p ", displayPath(sys::path::parent_path(File)),
                  /*Quote=*/false);
  outs() << "\nTo see all findings, and to let the editor see across files:\n  "
         << Check << "\nTo see only what a change introduces:\n  " << Check
         << " --staged\n  " << Check << " --since origin/main\n";
  init::offerGates(Config);
  return Error::success();
}

/// Whether its settings can be worked out. Says why not, where that can be
/// mended.
static bool canSetUp(const init::Layout &Project, const Configuration &Config) {
  if (Project.Sources.empty() && !Project.LeftOut.empty())
    outs()
        << "All sources lie in folders such as tests, examples or third_party. "
           "To check those, list them\nunder 'compile: files'.\n\n";
  if (Project.Sources.empty() || !(Project.UsesTorch || Project.UsesVulkan))
    return false;
  if (!Project.UsesTorch)
    return true;
  Error Missing = findTorch(Project.NamesTorch ? Config.Torch : InstalledTorch,
                            Config.Roots.front())
                      .takeError();
  if (!Missing)
    return true;
  outs() << toString(std::move(Missing))
         << ".\nThen run 'backend-tidy init' again, which needs no build.\n\n";
  return false;
}

Error initProject(const InitOptions &Options) {
  Expected<Configuration> Config = loadConfiguration(".");
  if (!Config)
    return Config.takeError();
  std::string &Root = Config->Roots.front();
  // Without git or settings, a Python package's folder marks the project.
  if (Config->File.empty() && findRepository(Root).empty())
    if (std::string Package = findUpwards(
            Root,
            [](StringRef Folder) {
              return sys::fs::exists(joinPath(Folder, "setup.py")) ||
                     sys::fs::exists(joinPath(Folder, "pyproject.toml"));
            });
        !Package.empty())
      Root = std::move(Package);
  const std::string Usual =
      expectedToOptional(findDatabase(Root, "")).value_or("");
  std::string Database = Usual.empty() ? findDatabaseBelow(Root) : Usual;
  if (!Options.BuildFolder.empty())
    if (Error Missing =
            findDatabase(Root, Options.BuildFolder).moveInto(Database))
      return Missing;
  if (Options.WritesGates && Database.empty() && Config->SourceFiles.empty() &&
      !sys::fs::exists(joinPath(Root, "CMakeLists.txt")))
    return createStringError(
        "the check itself is not set up yet; run 'backend-tidy init' first");
  if (Options.WritesGates)
    return init::writeGates(*Config, Config->SourceFiles.empty());

  if (Database.empty())
    if (init::Layout Project(*Config);
        !Config->SourceFiles.empty() || canSetUp(Project, *Config)) {
      if (Error Failed = init::setUpUnbuilt(
              *Config, Project,
              hardware_concurrency(Options.Jobs).compute_thread_count(),
              openCache(Options.CacheFolder, cache::UsualMegabytes).get()))
        return Failed;
      init::offerGates(*Config);
      return Error::success();
    }
  if (Error Failed =
          init::writeIfAbsent(Config->settingsPath(), init::settingsTemplate())
              .takeError())
    return Failed;
  if (Error Failed = init::setUpClangd(Root, Database))
    return Failed;
  if (!Database.empty())
    return describeDatabase(*Config, Database, Database == Usual);
  explainDatabases(Root);
  return Error::success();
}

} // namespace backend_tidy
