// Tells the project's code from its libraries, and where things stand in it.
#pragma once

#include "checks/support/Location.h"

#include "clang/Basic/FileEntry.h"
#include "clang/Basic/SourceLocation.h"

#include <functional>
#include <map>
#include <memory>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace backend_tidy::flow {

class Sources {
public:
  using FileTest = std::function<bool(clang::FileEntryRef)>;

  Sources(const clang::SourceManager &Manager, FileTest IsProjectFile)
      : Manager(Manager), IsProjectFile(std::move(IsProjectFile)) {}
  /// For a unit that is to be lowered, before \p Lexer starts on it. \p Root is
  /// the project's folder.
  Sources(clang::Preprocessor &Lexer, FileTest IsProjectFile, std::string Root);

  [[nodiscard]] bool isInProject(clang::SourceLocation Where);
  /// In a macro: where it is expanded, or where its argument is written.
  [[nodiscard]] Location locate(clang::SourceLocation Where);
  /// In a macro: the whole of its use, which is all that debug information
  /// tells.
  [[nodiscard]] Span span(clang::SourceRange Range) const;
  /// Of its file. It is the same in another checkout.
  [[nodiscard]] llvm::StringRef relativePath(clang::SourceLocation Where);
  /// Where \p Where is spelt, and each macro around it is used, as far as a
  /// NOLINT comment may cover the place.
  [[nodiscard]] std::vector<Location>
  commentedExpansions(clang::SourceLocation Where);
  /// Whether a conditional directive has left out this place in a file.
  [[nodiscard]] bool isSkipped(clang::SourceLocation Where) const;
  [[nodiscard]] const clang::SourceManager &manager() const { return Manager; }

private:
  struct File {
    std::string Path;
    bool InProject = false;
    std::optional<bool> HasNoLintBlock;
  };
  /// The start of each range, by its end.
  using Ranges = std::map<clang::SourceLocation, clang::SourceLocation>;
  File &fileOf(clang::SourceLocation FileLocation);

  const clang::SourceManager &Manager;
  FileTest IsProjectFile;
  std::string Root;
  std::map<clang::FileID, File> Files;
  std::shared_ptr<Ranges> Skipped = std::make_shared<Ranges>();
};

} // namespace backend_tidy::flow
