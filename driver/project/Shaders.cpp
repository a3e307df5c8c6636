#include "driver/project/Shaders.h"

#include "driver/project/FileKinds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

#include <set>

using namespace llvm;

namespace backend_tidy {

/// A pattern may lead into a build folder, which is otherwise passed over.
static std::set<std::string> filesFor(const PathPattern &Pattern,
                                      const Configuration &Config,
                                      ArrayRef<std::string> Changed) {
  const std::string &Root = Config.Roots.front();
  std::set<std::string> Files;
  const auto Consider = [&](const std::string &Path) {
    if (isInside(Path, Root) && Path != Root &&
        Pattern.matches(StringRef(Path).drop_front(Root.size() + 1)) &&
        sys::fs::is_regular_file(Config.Tree.locate(Path)) &&
        !matchesAny(Config.Excluded,
                    StringRef(Path).drop_front(Root.size() + 1)))
      Files.insert(canonicalPath(Path));
  };
  forEachFileIn(
      Pattern.fixedPart().empty() ? Root : joinPath(Root, Pattern.fixedPart()),
      Consider);
  for_each(Changed, Consider);
  return Files;
}

std::vector<ShaderFile> findShaders(const Configuration &Config,
                                    ArrayRef<std::string> Paths,
                                    ArrayRef<std::string> Changed) {
  std::vector<ShaderFile> Found;
  if (none_of(Config.Rules, std::mem_fn(&Rule::CheckKernel)))
    return Found;
  std::set<std::string> Seen;
  for (const KernelVariant &Variant : Config.Kernels)
    for (const PathPattern &Pattern : Variant.Files)
      for (const std::string &Path : filesFor(Pattern, Config, Changed)) {
        Found.push_back({Path, &Variant});
        Seen.insert(Path);
      }
  std::set<std::string> Others;
  const auto Consider = [&](const std::string &Given) {
    if (!isShader(Given))
      return;
    if (const std::string Path = canonicalPath(Given);
        sys::fs::is_regular_file(Config.Tree.locate(Path)) &&
        Config.isProjectFile(Path) && !Seen.contains(Path))
      Others.insert(Path);
  };
  for (const std::string &Path : Paths)
    forEachFileIn(Path, Consider);
  for_each(Changed, Consider);
  for (const std::string &Path : Others)
    Found.push_back({Path});
  return Found;
}

} // namespace backend_tidy
