#include "driver/project/Database.h"

#include "driver/project/CompileCommands.h"
#include "driver/project/FileKinds.h"
#include "driver/project/GpuFlags.h"
#include "driver/support/Files.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace clang::tooling;

namespace backend_tidy {

static std::string databaseIn(StringRef Folder) {
  for (const StringRef Name :
       {"compile_commands.json", "compile_flags.txt",
        "build/compile_commands.json", "build/compile_flags.txt"})
    if (std::string Path = joinPath(Folder, Name);
        sys::fs::is_regular_file(Path))
      return Path;
  return "";
}

Expected<std::string> findDatabase(StringRef Start, StringRef BuildFolder) {
  if (sys::fs::is_regular_file(BuildFolder))
    return canonicalPath(BuildFolder);
  const auto Holds = [](StringRef Folder) {
    return !databaseIn(Folder).empty();
  };
  std::string Folder = BuildFolder.str();
  for (const std::string &From : {Start.str(), canonicalPath(".")})
    if (Folder.empty())
      Folder = findUpwards(From, Holds);
  if (!Folder.empty() && Holds(Folder))
    return databaseIn(canonicalPath(Folder));
  const std::string Searched =
      BuildFolder.empty()
          ? "'" + displayPath(Start) + "', a parent or its build/"
          : "'" + BuildFolder.str() + "'";
  return createStringError(
      "no compile_commands.json or compile_flags.txt in " + Searched +
      "; configure CMake with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON and name the "
      "build folder with -p, or give the compiler's flags after '--'; "
      "'backend-tidy init' writes settings that need neither");
}

bool usesConfiguredSources(const Configuration &Config) {
  return !Config.SourceFiles.empty() &&
         databaseIn(Config.Roots.front()).empty();
}

Error Database::load(StringRef File, StringRef Start) {
  const auto Invalid = [&](const Twine &Reason) {
    return createStringError("cannot read '" + displayPath(File) +
                             "': " + Reason + "; generate it again");
  };
  // One that is under version control has the flags of each version.
  const auto Buffer = MemoryBuffer::getFile(
      Config->Tree.holds(File) ? Config->Tree.locate(File) : File.str());
  if (!Buffer)
    return Invalid(Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front(ByteOrderMark);
  if (Text.contains('\0'))
    return Invalid("it is not UTF-8 text");

  const StringRef Folder = sys::path::parent_path(File);
  std::string Reason;
  if (sys::path::extension(File) != ".json") {
    const std::string Lines = plainText(Text);
    std::vector<std::string> Flags;
    for (const StringRef Line : split(Lines, '\n'))
      if (!Line.trim().empty())
        append_range(Flags, splitFlags(Line.trim(), Folder));
    Commands = expandResponseFiles(
        std::make_unique<FixedCompilationDatabase>(Folder, Flags),
        vfs::getRealFileSystem());
    // The flags speak for their own folder, unless that is a build folder.
    addSourcesUnder(isInside(Start, Folder) ? Folder
                                            : StringRef(Config->Roots.front()));
    return Error::success();
  }
  // Clang's reader takes a truncated file for a shorter one.
  if (Expected<json::Value> Parsed = json::parse(json::fixUTF8(Text)); !Parsed)
    return Invalid("not valid JSON: " + toString(Parsed.takeError()));
  Commands = JSONCompilationDatabase::loadFromBuffer(
      Text, Reason, JSONCommandLineSyntax::AutoDetect);
  if (!Commands)
    return Invalid(StringRef(Reason).rtrim('.'));
  Commands = inferMissingCompileCommands(expandResponseFiles(
      normalize(*Commands, Folder), vfs::getRealFileSystem()));
  for (const CompileCommand &Entry : Commands->getAllCompileCommands())
    add(Entry);
  return requireOwnTree(File, Start);
}

Error Database::requireOwnTree(StringRef File, StringRef Start) const {
  // A worktree may lie inside the checkout that the database is for.
  std::string Home = findRepository(Start);
  if (!isInside(Home, Config->Roots.front()))
    Home = Config->Roots.front();
  const std::vector<std::string> Entries = Commands->getAllFiles();
  if (any_of(Entries,
             [&](StringRef Entry) {
               return isInside(Entry, Home) && Config->Tree.holds(Entry);
             }) ||
      any_of(Files, [&](const SourceFile &One) { return One.IsUnity; }))
    return Error::success();
  for (const StringRef Entry : Entries)
    for (StringRef Other = sys::path::parent_path(Entry); !Other.empty();
         Other = sys::path::parent_path(Other))
      if (Config->Tree.holds(joinPath(Home, Entry.drop_front(Other.size()))))
        return createStringError(
            "'" + displayPath(File) + "' is for the tree in '" + Other +
            "', and not for the one in '" + Home +
            "'; generate it again here, or name this tree's with -p");
  return Error::success();
}

void Database::addSourcesUnder(StringRef Path) {
  if (sys::fs::is_directory(Path))
    forEachFileIn(Path, [&](const std::string &Found) {
      if (isSource(Found) || isGpuSource(Found))
        add(Commands->getCompileCommands(Found).front());
    });
}

void Database::addConfiguredSources() {
  const std::string &Root = Config->Roots.front();
  // PyTorch's BuildExtension and its CMake package both set these.
  Commands = std::make_unique<FixedCompilationDatabase>(
      Root, Torch
                ? std::vector<std::string>{"-D__CUDA_NO_HALF_OPERATORS__",
                                           "-D__CUDA_NO_HALF_CONVERSIONS__",
                                           "-D__CUDA_NO_BFLOAT16_CONVERSIONS__",
                                           "-D__CUDA_NO_HALF2_OPERATORS__"}
                : std::vector<std::string>());
  forEachFileIn(Root, [&](const std::string &Found) {
    if ((isSource(Found) || isGpuSource(Found)) &&
        Config->isProjectFile(Found) &&
        matchesAny(Config->SourceFiles, relativePath(Found, Root)))
      add(Commands->getCompileCommands(Found).front());
  });
}

SourceFile Database::adjust(const CompileCommand &Entry) const {
  const std::vector<std::string> Command = commandForClang(Entry);
  SourceFile File{canonicalPath(Entry.Filename, Entry.Directory),
                  Entry.Directory,
                  {Command.front()}};
  copy_if(
      drop_begin(Command), std::back_inserter(File.Command),
      [&](StringRef Flag) { return !matchesAny(Config->RemovedFlags, Flag); });
  const bool IsC = File.Path.ends_with(".c");
  const auto Add = [&](ArrayRef<std::string> Flags) {
    for (const std::string &Flag : Flags)
      if (!IsC || standardOf(Flag) == 0)
        File.Command.insert(find(File.Command, "--"), Flag);
  };
  for (const std::string &Item : Config->AddedFlags)
    Add(splitFlags(Item, Entry.Directory));
  if (Torch) {
    Add(Torch->flags());
    if (standardOf(File.Command) < Torch->Standard)
      Add("-std=c++" + utostr(Torch->Standard));
  }
  const GpuLanguage Language = languageOf(File);
  if (Language != GpuLanguage::None)
    File.Doubt = addGpuFlags(File, Language)
                     ? "stand-in headers take the place of this file's SDK"
                     : "Clang does not take all that this file's compiler does";
  else if (isDialect(File.Path))
    File.Doubt = "Clang needs the SDK of this file's language";
  return File;
}

/// Whether the file at \p Path includes source files of the project's, as those
/// of a unity build do.
static bool includesSources(const std::string &Path,
                            const Configuration &Config) {
  const std::string Text = Config.Tree.read(Path).value_or("");
  return any_of(split(Text, '\n'), [&](StringRef Line) {
    if (!Line.consume_front("#include"))
      return false;
    const StringRef Name = Line.trim().trim("\"<>");
    return isSource(Name) && Config.isProjectFile(canonicalPath(
                                 Name, sys::path::parent_path(Path)));
  });
}

void Database::add(const CompileCommand &Entry) {
  const std::string Path = canonicalPath(Entry.Filename, Entry.Directory);
  const bool Exists = Config->Tree.holds(Path);
  if (!Exists && Config->Tree.replaces(Path))
    return;
  if (!Config->isProjectFile(Path) && isSource(Path) &&
      !Entry.CommandLine.empty() && includesSources(Path, *Config)) {
    Files.emplace_back(adjust(Entry)).IsUnity = true;
    return;
  }
  StringRef Reason;
  if (!Config->isProjectFile(Path) || isHeader(Path))
    ; // Left out on purpose, or read where it is included.
  else if (!isSource(Entry.Filename) && !isDialect(Entry.Filename))
    Reason = "not C or C++";
  else if (Entry.CommandLine.empty())
    Reason = "no command in the compilation database";
  else if (!Exists)
    Reason = "deleted, or not generated yet";
  else
    return Files.push_back(adjust(Entry));
  ++Skipped;
  if (!Reason.empty())
    Omissions[Reason.str()].insert(Path);
}

void Database::addUnlisted(const std::string &Path, StringRef Doubt) {
  if ((!isSource(Path) && !isDialect(Path)) || !Config->isProjectFile(Path) ||
      any_of(Files, [&](const SourceFile &F) { return F.Path == Path; }) ||
      !sys::fs::is_regular_file(Config->Tree.locate(Path)))
    return;
  if (std::optional<SourceFile> Inferred = infer(Path)) {
    if (Inferred->Doubt.empty())
      Inferred->Doubt = Doubt;
    Files.push_back(std::move(*Inferred));
  }
}

/// A static and a shared build of one file would only double the time.
void Database::dropRepeats() {
  std::ranges::stable_sort(Files, {}, &SourceFile::Path);
  std::vector<SourceFile> Distinct;
  for (SourceFile &File : Files) {
    const auto Earlier =
        std::ranges::equal_range(Distinct, File.Path, {}, &SourceFile::Path);
    const std::string Text =
        Earlier.empty() ? "" : Config->Tree.read(File.Path).value_or("");
    if (all_of(Earlier, [&](const SourceFile &Other) {
          return any_of(
              differingMacros(Other.Command, File.Command),
              [&](StringRef Name) { return StringRef(Text).contains(Name); });
        }))
      Distinct.push_back(std::move(File));
  }
  Files = std::move(Distinct);
}

std::optional<SourceFile> Database::infer(StringRef Path) const {
  const std::vector<CompileCommand> Entries =
      Commands->getCompileCommands(Path);
  if (Entries.empty() || Entries.front().CommandLine.empty())
    return std::nullopt;
  SourceFile File = adjust(Entries.front());
  if (Path.ends_with(".h") && Entries.front().Heuristic.empty())
    File.Command.insert(File.Command.begin() + 1, "-xc++-header");
  return File;
}

Expected<Database> Database::open(const Configuration &Config,
                                  const FlagSource &From,
                                  ArrayRef<std::string> Paths,
                                  ArrayRef<std::string> Changed) {
  Database Opened(Config);
  if (!Config.Torch.empty())
    if (Error Missing = findTorch(Config.Torch, Config.Roots.front())
                            .moveInto(Opened.Torch))
      return Missing;
  if (From.Flags) {
    Opened.Commands = std::make_unique<FixedCompilationDatabase>(
        canonicalPath("."), *From.Flags);
    for (const std::string &Path : Paths)
      Opened.addSourcesUnder(Path);
  } else if (From.BuildFolder.empty() && usesConfiguredSources(Config)) {
    Opened.addConfiguredSources();
  } else {
    Expected<std::string> File = findDatabase(Paths.front(), From.BuildFolder);
    if (Error Failed =
            File ? Opened.load(*File, Paths.front()) : File.takeError())
      return Failed;
  }
  Opened.Listed = Opened.Files.size();
  for (const std::string &Path : Paths)
    Opened.addUnlisted(Path, "");
  for (const std::string &Path : Changed)
    Opened.addUnlisted(Path, "the compilation database lacks this file");
  Opened.dropRepeats();
  // The C++ beside such files includes the same SDK.
  if (any_of(Opened.Files, [](const SourceFile &One) {
        return languageOf(One) != GpuLanguage::None;
      }))
    for_each(Opened.Files, offerStandInHeaders);
  return Opened;
}

} // namespace backend_tidy
