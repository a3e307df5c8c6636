#include "driver/Overlay.h"

#include "driver/Files.h"
#include "driver/Paths.h"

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

std::string Overlay::locate(StringRef Path) const {
  // The system cannot follow `gone/../a.h`, whether or not a.h has changed.
  if (!RestoresFolders && !Names.contains(sys::path::filename(Path)))
    return Path.str();
  std::string Real = canonicalPath(Path);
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
