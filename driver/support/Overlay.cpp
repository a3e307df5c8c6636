#include "driver/support/Overlay.h"

#include "driver/support/Files.h"
#include "driver/support/Paths.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy {

void Overlay::replace(const std::string &Path, const std::string &StandIn) {
  StandIns[Path] = StandIn;
  Names.insert(sys::path::filename(Path));
  if (const StringRef Folder = sys::path::parent_path(Path);
      sys::fs::exists(StandIn) && !sys::fs::exists(Folder)) {
    RestoresFolders = true;
    replace(Folder.str(), sys::path::parent_path(StandIn).str());
  }
}

void Overlay::link(const std::string &Path, StringRef Target) {
  Links[Path] = absolutePath(Target, sys::path::parent_path(Path));
  Names.insert(sys::path::filename(Path));
}

std::string Overlay::resolve(StringRef Path) const {
  constexpr unsigned MaxLinks = 40;
  std::string Next = Path.str();
  for (unsigned Count = 0;
       Count < MaxLinks && Names.contains(sys::path::filename(Next)); ++Count) {
    std::string Entry =
        joinPath(canonicalPath(joinPath(sys::path::parent_path(Next), ".")),
                 sys::path::filename(Next));
    const auto Link = Links.find(Entry);
    if (Link == Links.end())
      return replaces(Entry) ? Entry : canonicalPath(Entry);
    Next = Link->second;
  }
  return canonicalPath(Next);
}

std::string Overlay::locate(StringRef Path) const {
  // The system cannot follow `gone/../a.h`, whether or not a.h has changed.
  if (!RestoresFolders && !Names.contains(sys::path::filename(Path)))
    return Path.str();
  std::string Real = resolve(Path);
  const auto Found = StandIns.find(Real);
  return Found == StandIns.end() ? Real : Found->second;
}

bool Overlay::holds(StringRef Path) const {
  return sys::fs::exists(locate(Path));
}

std::optional<std::string> Overlay::read(StringRef Path) const {
  return readFile(locate(Path));
}

std::vector<std::string> Overlay::replacedPaths() const {
  const auto Paths = make_first_range(StandIns);
  return {Paths.begin(), Paths.end()};
}

} // namespace backend_tidy
