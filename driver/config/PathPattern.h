// Paths as a configuration writes them.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/GlobPattern.h"

#include <memory>

namespace backend_tidy {

/// A pattern as in .gitignore: `*` stays within a name and `**` does not, one
/// without a slash matches at any depth, and a folder stands for its contents.
class PathPattern {
public:
  static llvm::Expected<PathPattern> create(llvm::StringRef Text);
  [[nodiscard]] bool matches(llvm::StringRef RelativePath) const;
  /// The file or folder that holds all its matches; empty for the root.
  [[nodiscard]] llvm::StringRef fixedPart() const;

private:
  [[nodiscard]] bool matchesFrom(size_t Index, llvm::StringRef Rest) const;

  std::shared_ptr<const std::string> Text; ///< The globs point into it.
  /// One per name; none for `**`.
  std::vector<std::optional<llvm::GlobPattern>> Names;
};

bool matchesAny(llvm::ArrayRef<PathPattern> Patterns,
                llvm::StringRef RelativePath);

} // namespace backend_tidy
