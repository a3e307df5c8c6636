// The rest of the project, as clang-tidy and clangd see it: what the command
// line has left in the cache, and the files that they have parsed since.
#pragma once

#include "checks/Analysis.h"
#include "driver/Configuration.h"

#include "llvm/Support/Chrono.h"

namespace backend_tidy {

struct OpenFile {
  std::string Path;
  llvm::StringRef Text; ///< It may not be saved.
  Facts Own;
  /// Whether the facts cover the headers that it includes.
  bool IsWhole;
};

/// One for each project, for as long as the process lives.
class Workspace {
public:
  /// It may run further rules than \p Config has, and be called from several
  /// threads at once.
  static Results analyse(OpenFile File, const Configuration &Config);

private:
  /// Facts from the cache, as for Analysis::add().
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
  };

  void refresh(const Configuration &Config);
  /// Adds the files that have been saved since the cache was filled, and
  /// returns all whose cached facts no longer count.
  llvm::StringSet<> addSaved(Analysis &Rules, llvm::StringRef Except);
  [[nodiscard]] unsigned numberOf(llvm::StringRef Path) const;
  Results search(OpenFile File, const Configuration &Config);

  std::string Stamp;
  std::vector<std::string> Sources, RuleNames;
  std::vector<Part> Parts;
  std::map<std::string, Watched> Files;
  Memo Searches;
};

} // namespace backend_tidy
