#include "driver/project/UnreadFiles.h"

#include "driver/project/Database.h"
#include "driver/project/FileKinds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <unistd.h>

using namespace llvm;

namespace backend_tidy {

/// A header is checked through the files that include it.
static bool isCheckedByItself(StringRef Path) {
  return isCode(Path) && !isHeader(Path);
}

/// Whether the link leads to code that is neither read nor listed elsewhere.
static bool hidesCode(const std::string &Link, ArrayRef<std::string> Paths,
                      const StringSet<> &Seen, const Configuration &Config) {
  const std::string Target = canonicalPath(Link);
  // Its target is the project's, or lies around the project.
  if (any_of(concat<const std::string>(Paths, Config.Roots),
             [&](StringRef Own) { return isInside(Own, Target); }) ||
      any_of(Config.Roots,
             [&](StringRef Root) { return isInside(Target, Root); }) ||
      isForeignFolder(Target) || !sys::fs::exists(Target))
    return false;
  bool Hides = false;
  forEachFileIn(Target, [&](const std::string &Found) {
    Hides |= isCheckedByItself(Found) && !Seen.contains(Found);
  });
  return Hides;
}

std::vector<Incomplete> findUnreadFiles(ArrayRef<std::string> Paths,
                                        const StringSet<> &Seen,
                                        const Configuration &Config) {
  std::set<Incomplete> Unread;
  const auto Visit = [&](const std::string &Path) {
    if (Seen.contains(Path) || !Config.isProjectFile(Path))
      return;
    if (sys::fs::is_symlink_file(Path)) {
      if (Config.isProjectFile(joinPath(Path, "*")) &&
          hidesCode(Path, Paths, Seen, Config))
        Unread.insert(
            {{Path},
             IncompleteReason::Link,
             "this link leads out of the project, and is not followed",
             "check its target too, or list it under 'exclude'"});
    } else if (sys::fs::is_directory(Path)) {
      if (::access(Path.c_str(), R_OK | X_OK) != 0 &&
          Config.isProjectFile(joinPath(Path, "*")))
        Unread.insert({{Path},
                       IncompleteReason::Unreadable,
                       "this folder cannot be read",
                       "change its permissions, or list it under 'exclude'"});
    } else if ((isSource(Path) || isDialect(Path)) && Config.Tree.holds(Path)) {
      const bool HasDatabase = !usesConfiguredSources(Config);
      Unread.insert(
          {{Path},
           IncompleteReason::NoEntry,
           HasDatabase ? "this file has no command in the compilation database"
                       : "this file is not among 'compile: files'",
           HasDatabase ? "generate the database again, or list the file under "
                         "'exclude'"
                       : "list it there, or under 'exclude'"});
    }
  };
  for (const std::string &Path : Paths)
    forEachFileIn(Path, Visit);
  return {Unread.begin(), Unread.end()};
}

void addCallersOfUnread(
    Incomplete &One,
    const std::map<std::string, std::set<std::string>> &CallersOfUndefined,
    const Overlay &Tree) {
  if (!is_contained({IncompleteReason::Encoding, IncompleteReason::Command,
                     IncompleteReason::Crash, IncompleteReason::NoEntry},
                    One.Kind) ||
      CallersOfUndefined.empty())
    return;
  std::string Text = Tree.read(One.Where.File).value_or("");
  erase(Text, '\0'); // As in UTF-16.
  const auto IsInName = [](char C) { return isAlnum(C) || C == '_'; };
  std::set<StringRef> Names;
  for (StringRef Rest = Text; !(Rest = Rest.drop_until(IsInName)).empty();
       Rest = Rest.drop_while(IsInName))
    Names.insert(Rest.take_while(IsInName));
  for (const auto &[Name, Callers] : CallersOfUndefined)
    if (Names.contains(Name))
      set_union(One.Affected, Callers);
}

} // namespace backend_tidy
