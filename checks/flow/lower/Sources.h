// Tells the project's code from its libraries, and where things stand in it.
#pragma once

#include "checks/flow/Location.h"

#include "clang/Basic/FileEntry.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"

#include <functional>

namespace backend_tidy::flow {

class Sources {
public:
  using FileTest = std::function<bool(clang::FileEntryRef)>;

  Sources(const clang::SourceManager &Manager, FileTest IsProjectFile)
      : Manager(Manager), IsProjectFile(std::move(IsProjectFile)) {}

  [[nodiscard]] bool isInProject(clang::SourceLocation Where);
  /// In a macro: where it is expanded, or where its argument is written.
  [[nodiscard]] Location locate(clang::SourceLocation Where);
  /// In a macro: the whole of its use, which is all that debug information
  /// tells.
  [[nodiscard]] Span span(clang::SourceRange Range) const;
  [[nodiscard]] const clang::SourceManager &manager() const { return Manager; }

private:
  struct File {
    std::string Path;
    bool InProject = false;
  };
  const File &fileOf(clang::SourceLocation FileLocation);

  const clang::SourceManager &Manager;
  FileTest IsProjectFile;
  llvm::DenseMap<clang::FileID, File> Files;
};

} // namespace backend_tidy::flow
