// The rest of the project, as clang-tidy and clangd see it: what the command
// line has left in the cache, and the files that they have parsed since.
#pragma once

#include "driver/config/Configuration.h"
#include "driver/tidy/LastResultCache.h"

#include "llvm/Support/Chrono.h"

namespace backend_tidy {

/// One for each project, for as long as the process lives.
class Workspace {
public:
  /// It may run further rules than \p Config has, and be called from several
  /// threads at once.
  static Results analyse(OpenFile File, const Configuration &Config);

private:
  /// Facts from the cache, as for RuleRunner::add().
  struct Part {
    Facts Cached;
    std::vector<unsigned> Files;
    std::string Source; ///< Empty for shared headers.
  };
  /// Facts of one file alone, which hold while the disk has the same text.
  struct Version {
    std::string Hash;
    Facts Own;
  };
  struct Watched {
    llvm::sys::TimePoint<> Written;
    std::string HashInCache, HashOnDisk;
    std::optional<Version> Saved = {}, Latest = {};
    std::optional<LastResultCache> Searched = {};
  };

  void refresh(const Configuration &Config);
  /// Looks at the disk, and returns a hash of all that bears on \p Path.
  uint64_t surroundingsOf(llvm::StringRef Path, const Configuration &Config);
  [[nodiscard]] unsigned numberOf(llvm::StringRef Path) const;
  Results recheck(OpenFile File, const Configuration &Config);
  Results search(OpenFile File, const Configuration &Config);

  std::string Stamp;
  std::vector<std::string> Sources, RuleNames;
  std::vector<Part> Parts;
  std::map<std::string, Watched> Files;
  SearchCache Searches;
};

} // namespace backend_tidy
