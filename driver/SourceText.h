// The text of source files after their ASTs are gone: lines and NOLINT
// comments.
#pragma once

#include "checks/Finding.h"

#include "llvm/ADT/StringMap.h"

#include <memory>

namespace backend_tidy {

class SourceText {
public:
  SourceText();
  ~SourceText();

  /// Without its line end; empty if it cannot be read.
  llvm::StringRef line(const Location &Where);
  /// Whether one of clang-tidy's NOLINT forms turns \p Rule off there.
  bool isSuppressed(const Location &Where, llvm::StringRef Rule);

private:
  struct File;
  File &open(llvm::StringRef Path);

  llvm::StringMap<std::unique_ptr<File>> Files;
};

/// Drops the findings and origins that a NOLINT covers, and returns how many
/// findings that removes.
size_t dropSuppressed(std::vector<Finding> &Findings, SourceText &Text);

} // namespace backend_tidy
