#include "driver/config/Configuration.h"

#include "checks/models/Registry.h"
#include "driver/config/ConfigurationReader.h"
#include "driver/config/Embedded.h"
#include "driver/config/RuleSelection.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy {

/// \p Path from the first root that holds it.
static std::optional<StringRef> fromRoot(ArrayRef<std::string> Roots,
                                         StringRef Path) {
  for (const std::string &Root : Roots)
    if (isInside(Path, Root))
      return Path.drop_front(Root.size()).ltrim('/');
  return std::nullopt;
}

bool Configuration::enables(StringRef RuleName) const {
  return any_of(Rules, [&](const Rule *R) { return R->Name == RuleName; });
}

bool Configuration::isProjectFile(StringRef Path) const {
  const std::optional<StringRef> Relative = fromRoot(Roots, Path);
  return Relative && !matchesAny(Excluded, *Relative);
}

bool Configuration::mayFailToParse(StringRef Path) const {
  const std::optional<StringRef> Relative = fromRoot(Roots, Path);
  return Relative && matchesAny(MayFailToParse, *Relative);
}

void Configuration::include(StringRef Path) {
  if (!fromRoot(Roots, Path))
    Roots.emplace_back(
        sys::fs::is_directory(Path) ? Path : sys::path::parent_path(Path));
}

/// An editor asks after each keystroke.
static const Configuration &builtIn() {
  static const Configuration Tables = [] {
    Configuration Read;
    Read.Rules = allRules();
    Read.Settings.Commands = model::registryCommands();
    for (const StringRef Table :
         {"configs/devices.yaml", "configs/vulkan.yaml"})
      cantFail(readConfiguration(Table, embeddedText(Table), Read));
    return Read;
  }();
  return Tables;
}

Expected<Configuration> loadConfiguration(StringRef Start, StringRef File,
                                          Overlay Tree) {
  Configuration Loaded = builtIn();
  Loaded.Tree = std::move(Tree);
  const std::string From = canonicalPath(Start);
  SmallVector<std::string, 2> Found;
  const auto IsConfigured = [&](StringRef Folder) {
    for (const StringRef Name : ConfigurationNames)
      if (Loaded.Tree.holds(joinPath(Folder, Name)))
        Found.push_back(displayPath(joinPath(Folder, Name)));
    return !Found.empty();
  };
  std::string Root =
      File.empty() ? findUpwards(From, IsConfigured)
                   : canonicalPath(joinPath(sys::path::parent_path(File), "."));
  if (Root.empty()) {
    Root = findRepository(From);
    Loaded.Roots.push_back(Root.empty() ? canonicalPath(".") : Root);
    return Loaded;
  }
  Loaded.Roots.push_back(Root);
  if (Found.size() > 1)
    return createStringError("both '" + Found[0] + "' and '" + Found[1] +
                             "' are there; join them, and remove one");
  const std::string Path = File.empty() ? Found.front() : File.str();
  Loaded.File = canonicalPath(Path);
  const auto Text = MemoryBuffer::getFile(Loaded.Tree.locate(Path));
  if (!Text)
    return createStringError("cannot read the configuration '" + Path +
                             "': " + Text.getError().message());
  if (Error Invalid = readConfiguration(Path, (*Text)->getBuffer(), Loaded))
    return Invalid;
  return Loaded;
}

} // namespace backend_tidy
