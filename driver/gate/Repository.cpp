#include "driver/gate/Repository.h"

#include "driver/config/Configuration.h"
#include "driver/project/FileKinds.h"
#include "driver/support/Files.h"
#include "driver/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

using namespace llvm;

namespace backend_tidy {

Expected<Repository> Repository::open(StringRef Path) {
  Repository Opened;
  Opened.Root = findRepository(Path);
  if (Opened.Root.empty())
    return createStringError(
        "--since and --staged need a git repository, and '" +
        displayPath(Path) + "' is in none; --baseline works without");
  const ErrorOr<std::string> Found = sys::findProgramByName("git");
  if (!Found)
    return createStringError(
        "there is no git on the PATH; install the package git");
  Opened.Program = *Found;
  // In a hook, these speak of the repository that it runs in.
  if (Opened.Root != findRepository(canonicalPath(".")))
    for (const char *Variable : {"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"})
      unsetenv(Variable);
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
    return createStringError(
        "git " + Name + " " + Ended.How + ": " +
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

bool Repository::isForeign(StringRef Path) const {
  return !findUpwards(sys::path::parent_path(Path), [&](StringRef Above) {
            return Above.size() > Root.size() && isForeignFolder(Above);
          }).empty();
}

Error Repository::hideUntracked(Overlay &In, const std::string &Absent,
                                StringRef Baseline) {
  Expected<std::string> Names =
      git({"ls-files", "--others", "--exclude-standard", "-z"});
  if (!Names)
    return Names.takeError();
  const auto IsBuilt = [&](StringRef Above) {
    return Above.size() > Root.size() &&
           sys::fs::exists(joinPath(Above, "compile_commands.json"));
  };
  // A header may be generated, and matters only to a version that includes it.
  for (const StringRef Name : split(*Names, '\0'))
    if (const std::string Path = joinPath(Root, Name);
        Path == Baseline ||
        is_contained(ConfigurationNames, sys::path::filename(Path)) ||
        (isCode(Path) && !isHeader(Path) && !isForeign(Path) &&
         findUpwards(Path, IsBuilt).empty()))
      In.replace(Path, Absent);
  return Error::success();
}

static std::vector<Change> parseChanges(StringRef Rest) {
  const auto Next = [&] {
    return std::exchange(Rest, Rest.split('\0').second).split('\0').first;
  };
  std::vector<Change> All;
  while (!Rest.empty()) {
    // :OLD_MODE NEW_MODE OLD_BLOB NEW_BLOB STATUS
    SmallVector<StringRef, 5> Fields;
    Next().drop_front().split(Fields, ' ');
    const StringRef Name = Next();
    All.push_back({Fields[0], Fields[2], Fields[4], Name,
                   Fields[4].starts_with("R") ? Next() : Name});
  }
  return All;
}

/// Adds the files that git is told to take for unchanged, whether they are or
/// not.
/// \p Listing is from `git ls-files --stage -v -z`.
static void addAssumedUnchanged(StringRef Listing, StringRef Root,
                                std::vector<Change> &All) {
  StringSet<> Listed;
  for (const Change &One : All)
    Listed.insert(One.NewName);
  for (const StringRef Record : split(Listing, '\0')) {
    // TAG MODE BLOB STAGE, a tab, and the name
    const auto [Head, Name] = Record.split('\t');
    SmallVector<StringRef, 4> Fields;
    Head.split(Fields, ' ');
    // A sparse checkout lacks some of them on purpose.
    if (Fields.size() == 4 && (isLower(Fields[0][0]) || Fields[0] == "S") &&
        !Listed.contains(Name) &&
        sys::fs::is_regular_file(joinPath(Root, Name)))
      All.push_back({Fields[1], Fields[2], "M", Name, Name});
  }
}

/// \p Listing is from `git check-attr -z`.
static StringSet<> filesWithAttributes(StringRef Listing) {
  SmallVector<StringRef> Fields;
  Listing.split(Fields, '\0');
  StringSet<> Names;
  for (ArrayRef<StringRef> Rest = Fields; Rest.size() >= 3;
       Rest = Rest.drop_front(3))
    if (Rest[2] != "unspecified" && Rest[2] != "unset")
      Names.insert(Rest[0]);
  return Names;
}

Expected<std::string> Repository::filtered(StringRef Name, StringRef Blob) {
  return git({"cat-file", "--filters", ("--path=" + Name).str(), Blob.str()});
}

static Error standIn(Overlay &In, const std::string &Path,
                     const std::string &StandIn, StringRef Contents) {
  // A checkout may have other line ends than git keeps.
  if (const std::optional<std::string> Own = readFile(Path);
      Own && !sys::fs::is_symlink_file(Path) &&
      plainText(*Own) == plainText(Contents))
    return Error::success();
  if (const std::error_code Failed =
          sys::fs::create_directories(sys::path::parent_path(StandIn)))
    return createFileError(StandIn, Failed);
  if (Error Failed = writeFile(StandIn, Contents))
    return createFileError(StandIn, std::move(Failed));
  In.replace(Path, StandIn);
  return Error::success();
}

/// \p Diff compares a version with the work tree. Unlike `git diff`, such
/// commands never write to the index.
Expected<Overlay> Repository::undo(Words Diff, StringRef Baseline) {
  Diff.insert(Diff.begin() + 1,
              {"--raw", "-z", "--find-renames", "--ignore-submodules"});
  Overlay Made;
  const std::string Folder = Folders->folder();
  const std::string Absent = Folder + "/absent";
  std::string Records;
  std::string Index;
  if (Error Failed = joinErrors(
          joinErrors(git(std::move(Diff)).moveInto(Records),
                     git({"ls-files", "--stage", "-v", "-z"}).moveInto(Index)),
          hideUntracked(Made, Absent, Baseline)))
    return Failed;
  std::vector<Change> Changes = parseChanges(Records);
  addAssumedUnchanged(Index, Root, Changes);

  std::vector<Change> Restored;
  for (const Change &One : Changes) {
    if (One.Status == "U")
      return createStringError("'" + displayPath(joinPath(Root, One.OldName)) +
                               "' has a conflict; resolve it, and stage it");
    if (One.Status == "A" ||
        (One.NewName != One.OldName && !isHeader(One.NewName)))
      Made.replace(joinPath(Root, One.NewName), Absent);
    if (One.OldMode.starts_with("100") || One.OldMode == "120000")
      Restored.push_back(One);
  }
  if (Error Failed = restore(Restored, Folder + "/tree", Made))
    return Failed;
  return Made;
}

Error Repository::restore(ArrayRef<Change> Restored, const std::string &Folder,
                          Overlay &Made) {
  std::string Wanted;
  std::string Inputs;
  for (const Change &One : Restored) {
    Wanted += (One.OldBlob + "\n").str();
    // A filter may have to download what else it stands for, such as a model.
    if (isBuildInput(One.OldName))
      Inputs += One.OldName.str() + '\0';
  }
  Expected<std::string> Attributes =
      git({"check-attr", "--stdin", "-z", "filter", "ident",
           "working-tree-encoding"},
          Inputs);
  if (!Attributes)
    return Attributes.takeError();
  const StringSet<> Filtered = filesWithAttributes(*Attributes);
  Expected<std::string> Blobs =
      git({"cat-file", "--batch=%(objectsize)"}, Wanted);
  if (!Blobs)
    return Blobs.takeError();
  StringRef Rest = *Blobs;
  for (const Change &One : Restored) {
    size_t Size = 0;
    if (Rest.consumeInteger(10, Size) || !Rest.consume_front("\n"))
      return createStringError("git lacks the earlier contents of '" +
                               One.OldName + "'; 'git fsck' says more");
    std::string Contents =
        std::exchange(Rest, Rest.substr(Size + 1)).take_front(Size).str();
    if (Filtered.contains(One.OldName) && One.OldMode != "120000")
      if (Error Failed = filtered(One.OldName, One.OldBlob).moveInto(Contents))
        return Failed;
    SmallVector<StringRef, 2> Names{One.OldName};
    // Today's flags look for a moved header at its new place.
    if (One.NewName != One.OldName && isHeader(One.NewName))
      Names.push_back(One.NewName);
    for (const StringRef Name : Names)
      if (One.OldMode == "120000")
        Made.link(joinPath(Root, Name), Contents);
      else if (Error Failed = standIn(Made, joinPath(Root, Name),
                                      joinPath(Folder, Name), Contents))
        return Failed;
  }
  return Error::success();
}

Expected<Overlay> Repository::staged(const std::string &Baseline) {
  return undo({"diff-files"}, Baseline);
}

Words Repository::heads() {
  Words Commits{commitOf("HEAD")};
  const std::string Merged =
      readFile(
          absolutePath(ask({"rev-parse", "--git-path", "MERGE_HEAD"}), Root))
          .value_or("");
  for (const StringRef Line : split(Merged, '\n'))
    if (!Line.empty())
      Commits.push_back(commitOf(Line));
  // `git merge` runs its hook before it writes that file, but names each commit
  // in the environment.
  for (char **Variable = environ; Merged.empty() && *Variable; ++Variable)
    if (StringRef Name = *Variable; Name.consume_front("GITHEAD_"))
      Commits.push_back(commitOf(Name.split('=').first));
  std::erase(Commits, "");
  return Commits;
}

Expected<std::vector<Overlay>> Repository::parents() {
  Words Trees = heads();
  if (Trees.empty())
    Trees.push_back(ask({"hash-object", "-t", "tree", "--stdin"}));
  std::vector<Overlay> All;
  for (const std::string &Tree : Trees)
    if (Error Failed =
            undo({"diff-index", Tree, "--"}).moveInto(All.emplace_back()))
      return Failed;
  return All;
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
  const bool IsShallow =
      ask({"rev-parse", "--is-shallow-repository"}) == "true";
  if (Remote.empty() || (IsKnown && !IsShallow))
    return createStringError(Fault);
  return createStringError(Fault + (IsShallow ? " in this shallow clone" : "") +
                           "; run: git fetch " +
                           (IsShallow ? "--unshallow " : "") + Remote +
                           " '+refs/heads/*:refs/remotes/" + Remote + "/*'");
}

Expected<Overlay> Repository::at(StringRef Revision,
                                 const std::string &Baseline) {
  const std::string Commit = commitOf(Revision);
  if (Commit.empty())
    return explainMissing(Revision, /*IsKnown=*/false);
  return undo({"diff-index", Commit, "--"}, Baseline);
}

Expected<Overlay> Repository::forkPoint(StringRef Revision, StringRef Tip) {
  const std::string Commit = commitOf(Revision);
  Words Question{"merge-base", Commit};
  append_range(Question, Tip.empty() ? heads() : Words{commitOf(Tip)});
  const std::string Common = Commit.empty() ? "" : ask(std::move(Question));
  if (Common.empty())
    return explainMissing(Revision, !Commit.empty());
  return undo({"diff-index", Common, "--"});
}

} // namespace backend_tidy
