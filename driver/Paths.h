// File paths: making them comparable, showing them, and matching them.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/GlobPattern.h"

#include <memory>

namespace backend_tidy {

/// Absolute, with links resolved as far as it exists.
std::string canonicalPath(llvm::StringRef Path, llvm::StringRef Base = "");
std::string joinPath(llvm::StringRef Folder, llvm::StringRef Name);
/// With links as they are.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Base);
/// Both must be canonical. A file is inside itself.
bool isInside(llvm::StringRef Path, llvm::StringRef Folder);
/// Both must be canonical.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);
/// A canonical path, relative to the working directory.
std::string displayPath(llvm::StringRef Path);
/// The nearest of \p Start and its parents that \p Accept takes; else empty.
std::string findUpwards(llvm::StringRef Start,
                        llvm::function_ref<bool(llvm::StringRef)> Accept);
/// The root of the git repository that \p Start is in; else empty.
std::string findRepository(llvm::StringRef Start);

/// A pattern as in .gitignore: `*` stays within a name and `**` does not, one
/// without a slash matches at any depth, and a folder stands for its contents.
class PathPattern {
public:
  static llvm::Expected<PathPattern> create(llvm::StringRef Text);
  [[nodiscard]] bool matches(llvm::StringRef RelativePath) const;

private:
  [[nodiscard]] bool matchesFrom(size_t Index, llvm::StringRef Rest) const;

  std::shared_ptr<const std::string> Text; ///< The globs point into it.
  /// One per name; none for `**`.
  std::vector<std::optional<llvm::GlobPattern>> Names;
};

bool matchesAny(llvm::ArrayRef<PathPattern> Patterns,
                llvm::StringRef RelativePath);

} // namespace backend_tidy
