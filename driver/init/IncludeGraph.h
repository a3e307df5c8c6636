// What a project's files include, read from their text alone, and the folders
// that make those names resolve.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

#include <map>
#include <set>
#include <string>
#include <vector>

namespace backend_tidy::init {

/// Paths count from the project's root.
using Paths = std::set<std::string>;

/// Whether \p Path is \p Folder or lies in it. The root is the empty path.
bool isUnder(llvm::StringRef Path, llvm::StringRef Folder);

class IncludeGraph {
public:
  /// Only \p Files are read, or taken for the target of an include.
  IncludeGraph(std::string Root, const Paths &Files);

  /// Visits each name that \p Source includes, also through headers of the
  /// project's, whose folders it adds. Conditions are not evaluated. Returns
  /// the files that it has read.
  std::vector<std::string>
  follow(const std::string &Source,
         llvm::function_ref<void(llvm::StringRef Name)> Visit = {});
  /// Adds the folder that holds \p Name and is nearest to \p User. Returns
  /// whether there is one that is new.
  bool addFolderFor(llvm::StringRef Name, llvm::StringRef User);

  [[nodiscard]] const std::vector<std::string> &folders() const {
    return Folders;
  }
  /// The files that follow() has come to through an include.
  [[nodiscard]] const Paths &included() const { return Included; }
  /// The names in the conditions of the files that follow() has read.
  [[nodiscard]] const std::set<std::string> &testedMacros() const {
    return TestedMacros;
  }

private:
  struct Include {
    std::string Name;
    std::string Target; ///< Empty if it is not the project's.
  };
  const std::vector<Include> &includesOf(const std::string &File);
  [[nodiscard]] std::string find(llvm::StringRef Name,
                                 llvm::StringRef Folder) const;
  std::string resolve(llvm::StringRef Name, bool IsQuoted,
                      llvm::StringRef User);

  std::string Root;
  llvm::StringMap<Paths> ByFileName;
  std::map<std::string, std::vector<Include>> Read;
  std::vector<std::string> Folders;
  Paths Included;
  std::set<std::string> TestedMacros;
};

} // namespace backend_tidy::init
