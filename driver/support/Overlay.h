// Another version of the project's files, laid over the work tree.
#pragma once

#include "llvm/ADT/StringSet.h"

#include <map>
#include <optional>

namespace backend_tidy {

/// Files keep their paths, so the compilation database, generated headers and
/// the cache serve each version alike. An empty overlay shows the work tree.
class Overlay {
public:
  /// The canonical \p Path gets the contents of \p StandIn, or is absent if
  /// that is.
  void replace(const std::string &Path, const std::string &StandIn);
  /// \p Path becomes a symbolic link to a file.
  void link(const std::string &Path, llvm::StringRef Target);

  /// As canonicalPath(), with this version's links.
  [[nodiscard]] std::string resolve(llvm::StringRef Path) const;
  /// Where to find what \p Path holds in this version.
  [[nodiscard]] std::string locate(llvm::StringRef Path) const;
  [[nodiscard]] bool holds(llvm::StringRef Path) const;
  [[nodiscard]] std::optional<std::string> read(llvm::StringRef Path) const;

  [[nodiscard]] bool replaces(const std::string &Path) const {
    return StandIns.contains(Path);
  }
  [[nodiscard]] std::vector<std::string> replacedPaths() const;

private:
  std::map<std::string, std::string> StandIns, Links;
  /// Their last components, which spare most paths a closer look.
  llvm::StringSet<> Names;
  bool RestoresFolders = false;
};

} // namespace backend_tidy
