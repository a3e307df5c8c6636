#include "driver/cli/Init.h"

#include "driver/config/Embedded.h"
#include "driver/parse/Scanner.h"
#include "driver/report/Report.h"
#include "driver/support/Files.h"
#include "driver/support/Progress.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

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
    else if (It.level() == MaxSearchDepth || Name.starts_with("."))
      It.no_push();
  return Found.empty() ? "" : Found.begin()->second;
}

/// Returns whether it was written.
static Expected<bool> writeIfAbsent(const std::string &Path, StringRef Text) {
  if (sys::fs::exists(Path) || sys::fs::is_symlink_file(Path)) {
    outs() << "Kept " << displayPath(Path) << " as it is.\n";
    return false;
  }
  if (Error Failed = writeFile(Path, Text))
    return createStringError("cannot write to '" + displayPath(Path) +
                             "': " + toString(std::move(Failed)));
  outs() << "Wrote " << displayPath(Path) << ".\n";
  return true;
}

static Error setUpClangd(StringRef Root, StringRef Database) {
  std::string Text =
      "# For backend-tidy-clangd. Other builds of clangd lack these checks.\n"
      "Diagnostics:\n"
      "  ClangTidy:\n"
      "    Add: [torch-*, vulkan-*]\n"
      "    FastCheckFilter: Loose\n";
  if (!Database.empty())
    Text += formatv("CompileFlags:\n  CompilationDatabase: {0}\n",
                    json::Value(json::fixUTF8(
                        relativePath(sys::path::parent_path(Database), Root))));
  const std::string Path = joinPath(Root, ".clangd");
  Expected<bool> Written = writeIfAbsent(Path, Text);
  if (Written && !*Written &&
      !StringRef(readFile(Path).value_or("")).contains("vulkan-*"))
    outs() << "For findings in the editor, add this to its end:\n\n---\n"
           << Text << '\n';
  return Written.takeError();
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
  const Progress Status;
  std::map<std::string, Scanner> Scanners;
  std::map<std::string, std::vector<StringRef>> Users;
  for (const SourceFile &File : Files) {
    Status.show("looking for the headers of " + displayPath(File.Path));
    Scanner &Reader =
        Scanners.try_emplace(File.Directory, Config, File.Directory)
            .first->second;
    for (const std::string &Name : Reader.missingHeaders(File))
      if (!matchesAny(Config.StubbedIncludes, Name))
        Users[Name].emplace_back(File.Path);
  }
  Status.clear();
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
  return Error::success();
}

Error initProject(StringRef BuildFolder) {
  Expected<Configuration> Config = loadConfiguration(".");
  if (!Config)
    return Config.takeError();
  const std::string &Root = Config->Roots.front();
  const std::string Usual =
      expectedToOptional(findDatabase(Root, "")).value_or("");
  std::string Database = Usual.empty() ? findDatabaseBelow(Root) : Usual;
  if (!BuildFolder.empty())
    if (Error Missing = findDatabase(Root, BuildFolder).moveInto(Database))
      return Missing;

  if (Error Failed =
          writeIfAbsent(Config->File.empty()
                            ? joinPath(Root, ConfigurationNames.front())
                            : Config->File,
                        embeddedText("configs/init/backend-tidy.yaml"))
              .takeError())
    return Failed;
  if (Error Failed = setUpClangd(Root, Database))
    return Failed;
  if (!Database.empty())
    return describeDatabase(*Config, Database, Database == Usual);
  explainDatabases(Root);
  return Error::success();
}

} // namespace backend_tidy
