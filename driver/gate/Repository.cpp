#include "driver/gate/Repository.h"

#include "driver/FileKinds.h"
#include "driver/Files.h"
#include "driver/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace backend_tidy {

Expected<Repository> Repository::open(StringRef Path) {
  Repository Opened;
  Opened.Root = findRepository(Path);
  if (Opened.Root.empty())
    return createStringError("--since and --staged need a git repository, and '" +
                             displayPath(Path) +
                             "' is in none; --baseline works without");
  const ErrorOr<std::string> Found = sys::findProgramByName("git");
  if (!Found)
    return createStringError("there is no git on the PATH; install the package git");
  Opened.Program = *Found;
  if (Error Failed = Scratch::create().moveInto(Opened.Folders))
    return Failed;
  // Git may distrust the folder's owner, and says so best itself.
  if (Error Failed = Opened.git({"rev-parse", "--git-dir"}).takeError())
    return Failed;
  return Opened;
}

Expected<std::string> Repository::git(Words Arguments, StringRef Input) {
  const std::string Folder = Folders->folder();
  const std::string Name = Arguments.front();
  Arguments.insert(Arguments.begin(), Program);
  const Launch Git{.Arguments = std::move(Arguments),
                   .Directory = Root,
                   .OutputFile = Folder + "/log",
                   .InputFile = Folder + "/in",
                   .ResultFile = Folder + "/out"};
  if (Error Failed = writeFile(Git.InputFile, Input))
    return createFileError(Folder, std::move(Failed));
  if (const Ending Ended = run(Git); !Ended.Succeeded)
    return createStringError("git " + Name + " " + Ended.How + ": " +
                             StringRef(readFile(Git.OutputFile).value_or("")).trim());
  return readFile(Git.ResultFile).value_or("");
}

std::string Repository::ask(Words Arguments) {
  return StringRef(expectedToOptional(git(std::move(Arguments))).value_or(""))
      .split('\n')
      .first.str();
}

std::string Repository::commitOf(StringRef Revision) {
  return ask({"rev-parse", "--verify", "--end-of-options",
              (Revision + "^{commit}").str()});
}

Error Repository::hideUntracked(Overlay &In, const std::string &Folder) {
  Expected<std::string> Names =
      git({"ls-files", "--others", "--exclude-standard", "-z"});
  if (!Names)
    return Names.takeError();
  const auto IsBuilt = [&](StringRef Above) {
    return Above.size() > Root.size() &&
           (isForeignFolder(Above) ||
            sys::fs::exists(joinPath(Above, "compile_commands.json")));
  };
  // A header may be generated, and matters only to a version that includes it.
  for (const StringRef Name : split(*Names, '\0'))
    if (const std::string Path = joinPath(Root, Name);
        isCode(Path) && !isHeader(Path) &&
        findUpwards(sys::path::parent_path(Path), IsBuilt).empty())
      In.replace(Path, Folder + "/absent");
  return Error::success();
}

/// \p Diff compares a version with the work tree. Unlike `git diff`, such
/// commands never write to the index.
Expected<Overlay> Repository::undo(Words Diff) {
  Diff.insert(Diff.begin() + 1, {"--raw", "-z", "--ignore-submodules"});
  Overlay Made;
  const std::string Folder = Folders->folder();
  std::string Changes;
  if (Error Failed = joinErrors(git(std::move(Diff)).moveInto(Changes),
                                hideUntracked(Made, Folder)))
    return Failed;

  std::string Wanted;
  std::vector<StringRef> Names;
  for (StringRef Rest = Changes; !Rest.empty();) {
    // :OLD_MODE NEW_MODE OLD_BLOB NEW_BLOB STATUS
    SmallVector<StringRef, 5> Fields;
    StringRef Name;
    Rest.split('\0').first.split(Fields, ' ');
    std::tie(Name, Rest) = Rest.split('\0').second.split('\0');
    if (Fields[4] == "U")
      return createStringError("'" + displayPath(joinPath(Root, Name)) +
                               "' has a conflict; resolve it, and stage it");
    if (Fields[0] == ":000000") {
      Made.replace(joinPath(Root, Name), Folder + "/absent");
    } else if (Fields[0].starts_with(":100")) { // A regular file.
      Wanted += (Fields[2] + "\n").str();
      Names.push_back(Name);
    }
  }

  Expected<std::string> Blobs = git({"cat-file", "--batch=%(objectsize)"}, Wanted);
  if (!Blobs)
    return Blobs.takeError();
  StringRef Rest = *Blobs;
  for (const StringRef Name : Names) {
    size_t Size = 0;
    if (Rest.consumeInteger(10, Size) || !Rest.consume_front("\n"))
      return createStringError("git lacks the earlier contents of '" + Name +
                               "'; 'git fsck' says more");
    const StringRef Contents = Rest.take_front(Size);
    Rest = Rest.substr(Size + 1);
    const std::string Path = joinPath(Root, Name);
    if (readFile(Path) == Contents)
      continue;
    const std::string StandIn = joinPath(Folder + "/tree", Name);
    if (const std::error_code Failed =
            sys::fs::create_directories(sys::path::parent_path(StandIn)))
      return createFileError(StandIn, Failed);
    if (Error Failed = writeFile(StandIn, Contents))
      return createFileError(StandIn, std::move(Failed));
    Made.replace(Path, StandIn);
  }
  return Made;
}

Expected<Overlay> Repository::staged() { return undo({"diff-files"}); }

Expected<Overlay> Repository::head() {
  const std::string Commit = commitOf("HEAD");
  return undo({"diff-index",
               Commit.empty() ? ask({"hash-object", "-t", "tree", "--stdin"})
                              : Commit,
               "--"});
}

Error Repository::explainMissing(StringRef Revision, bool IsKnown) {
  const std::string Remote =
      ask({"remote", "get-url", "origin"}).empty() ? ask({"remote"}) : "origin";
  const std::string Fault =
      IsKnown ? "'" + Revision.str() + "' and HEAD have no commit in common"
              : "git does not know the revision '" + Revision.str() + "'";
  if (const std::string Theirs = Remote + "/" + Revision.str();
      !IsKnown && !commitOf(Theirs).empty())
    return createStringError(Fault + "; did you mean '" + Theirs + "'?");
  const bool IsShallow = ask({"rev-parse", "--is-shallow-repository"}) == "true";
  if (Remote.empty() || (IsKnown && !IsShallow))
    return createStringError(Fault);
  return createStringError(
      Fault + (IsShallow ? " in this shallow clone" : "") + "; run: git fetch " +
      (IsShallow ? "--unshallow " : "") + Remote + " '+refs/heads/*:refs/remotes/" +
      Remote + "/*'");
}

Expected<Overlay> Repository::forkPoint(StringRef Revision) {
  const std::string Commit = commitOf(Revision);
  const std::string Common =
      Commit.empty() ? "" : ask({"merge-base", Commit, "HEAD"});
  if (Common.empty())
    return explainMissing(Revision, !Commit.empty());
  return undo({"diff-index", Common, "--"});
}

} // namespace backend_tidy
