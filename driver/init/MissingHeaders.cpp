#include "driver/init/MissingHeaders.h"

#include "driver/init/SettingsText.h"
#include "driver/parse/Scanner.h"
#include "driver/support/Progress.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace backend_tidy::init {

MissingHeaders findMissingHeaders(const Configuration &Config,
                                  ArrayRef<SourceFile> Files) {
  const Progress Status;
  std::map<std::string, Scanner> Scanners;
  MissingHeaders Users;
  for (const SourceFile &File : Files) {
    Status.show("looking for the headers of " + displayPath(File.Path));
    Scanner &Reader =
        Scanners.try_emplace(File.Directory, Config, File.Directory)
            .first->second;
    for (const std::string &Name : Reader.missingHeaders(File))
      Users[Name].push_back(File.Path);
  }
  Status.clear();
  return Users;
}

/// Whether other headers under \p Top are there. A pattern for the whole folder
/// would then hide a misspelt name.
static bool isPresent(StringRef Top, const Layout &Project) {
  return is_contained({"ATen", "c10", "torch", "sys", "linux"}, Top) ||
         any_of(Project.Includes.included(), [&](StringRef File) {
           return any_of(Project.Includes.folders(), [&](StringRef Folder) {
             return isUnder(File,
                            Folder.empty() ? Top.str() : joinPath(Folder, Top));
           });
         });
}

MissingHeaders groupByLibrary(const MissingHeaders &Named,
                              const Layout &Project) {
  MissingHeaders Groups;
  for (const auto &[Name, Users] : Named) {
    const auto [Top, Rest] = StringRef(Name).split('/');
    // A pattern has no way to go up, and a bare name matches at any depth.
    const std::string Pattern =
        Top == "." || Top == ".." ? literalPattern(sys::path::filename(Name))
        : Top.empty() || Rest.empty() || isPresent(Top, Project)
            ? literalPattern(Name)
            : literalPattern(Top) + "/**";
    std::vector<std::string> &All = Groups[Pattern];
    append_range(All, Users);
    sort(All);
    All.erase(unique(All), All.end());
  }
  return Groups;
}

bool isGenerated(StringRef Pattern, const Layout &Project) {
  static const Regex Telling(
      "(^|[/_.])(auto|code)?gen([/_.]|$)|generated|NativeFunctions|\\.pb\\.h$",
      Regex::IgnoreCase);
  const StringRef Name = sys::path::filename(Pattern);
  return Telling.match(Pattern) || any_of(Project.Files, [&](StringRef File) {
           return sys::path::stem(File) == Name; // As `config.h.in`.
         });
}

} // namespace backend_tidy::init
