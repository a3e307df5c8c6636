#include "driver/Database.h"

#include "driver/ConfigurationReader.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;
using namespace clang::tooling;

namespace backend_tidy {

bool isSource(StringRef Path) {
  return is_contained({".c", ".cc", ".cpp", ".cxx", ".c++"},
                      sys::path::extension(Path).lower());
}

bool isHeader(StringRef Path) {
  return is_contained({".h", ".hh", ".hpp", ".hxx", ".h++"},
                      sys::path::extension(Path).lower());
}

static std::string databaseIn(StringRef Folder) {
  for (const StringRef Name :
       {"compile_commands.json", "compile_flags.txt",
        "build/compile_commands.json", "build/compile_flags.txt"})
    if (std::string Path = joinPath(Folder, Name);
        sys::fs::is_regular_file(Path))
      return Path;
  return "";
}

static Expected<std::string> findDatabase(StringRef Start,
                                          StringRef BuildFolder) {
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
      "build "
      "folder with -p, or give the compiler's flags after '--'");
}

Error Database::load(StringRef File, StringRef Start) {
  const auto Invalid = [&](const Twine &Reason) {
    return createStringError("cannot read '" + displayPath(File) +
                             "': " + Reason + "; generate it again");
  };
  const auto Buffer = MemoryBuffer::getFile(File);
  if (!Buffer)
    return Invalid(Buffer.getError().message());
  StringRef Text = (*Buffer)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  if (Text.contains('\0'))
    return Invalid("it is not UTF-8 text");

  const StringRef Folder = sys::path::parent_path(File);
  std::string Reason;
  if (sys::path::extension(File) != ".json") {
    Commands = expandResponseFiles(FixedCompilationDatabase::loadFromBuffer(
                                       Folder, withLineFeeds(Text), Reason),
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
  Commands = inferTargetAndDriverMode(inferMissingCompileCommands(
      expandResponseFiles(std::move(Commands), vfs::getRealFileSystem())));
  for (CompileCommand &Entry : Commands->getAllCompileCommands()) {
    Entry.Directory = canonicalPath(Entry.Directory, Folder);
    add(Entry);
  }
  return Error::success();
}

void forEachFileIn(StringRef Path,
                   function_ref<void(const std::string &)> Visit) {
  if (!sys::fs::is_directory(Path))
    return Visit(Path.str());
  const auto IsForeign = [](const sys::fs::directory_entry &Entry) {
    const std::string &Found = Entry.path();
    const StringRef Name = sys::path::filename(Found);
    if (Entry.type() == sys::fs::file_type::regular_file)
      return Name.starts_with(".");
    return Name.starts_with(".") || Name == "site-packages" ||
           any_of(ArrayRef<StringRef>{"CMakeCache.txt", "pyvenv.cfg",
                                      "conda-meta", ReproducerMarker},
                  [&](StringRef Marker) {
                    return sys::fs::exists(joinPath(Found, Marker));
                  });
  };
  std::error_code Ignored;
  for (sys::fs::recursive_directory_iterator
           It(Path, Ignored, /*follow_symlinks=*/false),
       End;
       It != End; It.increment(Ignored))
    if (IsForeign(*It))
      It.no_push();
    else
      Visit(It->path());
}

void Database::addSourcesUnder(StringRef Path) {
  if (sys::fs::is_directory(Path))
    forEachFileIn(Path, [&](const std::string &Found) {
      if (isSource(Found))
        add(Commands->getCompileCommands(Found).front());
    });
}

SourceFile Database::adjust(const CompileCommand &Entry) const {
  SourceFile File{canonicalPath(Entry.Filename, Entry.Directory),
                  Entry.Directory,
                  {Entry.CommandLine.front()}};
  copy_if(
      drop_begin(Entry.CommandLine), std::back_inserter(File.Command),
      [&](StringRef Flag) { return !matchesAny(Config->RemovedFlags, Flag); });
  File.Command.insert(find(File.Command, "--"), Config->AddedFlags.begin(),
                      Config->AddedFlags.end());
  return File;
}

void Database::add(const CompileCommand &Entry) {
  if (Entry.CommandLine.empty() || !isSource(Entry.Filename)) {
    ++Skipped;
    return;
  }
  if (SourceFile File = adjust(Entry); Config->isProjectFile(File.Path))
    Files.push_back(std::move(File));
  else
    ++Skipped;
}

std::optional<SourceFile> Database::infer(StringRef Path) const {
  const std::vector<CompileCommand> Entries =
      Commands->getCompileCommands(Path);
  if (Entries.empty())
    return std::nullopt;
  SourceFile File = adjust(Entries.front());
  if (Path.ends_with(".h") && Entries.front().Heuristic.empty())
    File.Command.insert(File.Command.begin() + 1, "-xc++-header");
  return File;
}

Expected<Database>
Database::open(const Configuration &Config, ArrayRef<std::string> Paths,
               StringRef BuildFolder,
               const std::optional<std::vector<std::string>> &Flags) {
  Database Opened(Config);
  if (Flags) {
    Opened.Commands =
        std::make_unique<FixedCompilationDatabase>(canonicalPath("."), *Flags);
    for (const std::string &Path : Paths)
      Opened.addSourcesUnder(Path);
  } else {
    Expected<std::string> File = findDatabase(Paths.front(), BuildFolder);
    if (Error Failed =
            File ? Opened.load(*File, Paths.front()) : File.takeError())
      return Failed;
  }
  std::vector<SourceFile> &Files = Opened.Files;
  for (const std::string &Path : Paths)
    if (isSource(Path) && Config.isProjectFile(Path) &&
        sys::fs::is_regular_file(Path) &&
        none_of(Files,
                [&](const SourceFile &File) { return File.Path == Path; }))
      if (std::optional<SourceFile> Inferred = Opened.infer(Path))
        Files.push_back(std::move(*Inferred));
  // Of a file that is built twice, the first entry counts.
  std::ranges::stable_sort(Files, {}, &SourceFile::Path);
  Files.erase(std::ranges::unique(Files, {}, &SourceFile::Path).begin(),
              Files.end());
  return Opened;
}

} // namespace backend_tidy
