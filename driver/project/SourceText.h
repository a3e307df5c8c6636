// The text of source files after their ASTs are gone: lines and NOLINT
// comments.
#pragma once

#include "checks/rules/Finding.h"
#include "driver/support/Overlay.h"

#include "llvm/ADT/StringMap.h"

#include <memory>
#include <set>

namespace backend_tidy {

class SourceText {
public:
  explicit SourceText(const Overlay &Tree);
  ~SourceText();

  /// For a file that an editor has not saved.
  void provide(llvm::StringRef Path, llvm::StringRef Text);
  /// These are empty if the file cannot be read.
  /// @{
  llvm::StringRef whole(llvm::StringRef Path);
  /// Without its line end.
  llvm::StringRef line(const Location &Where);
  /// Up to the end of the file.
  llvm::StringRef from(const Location &Where);
  /// @}

  Location locate(const std::string &Path, size_t Offset);
  /// The column in characters instead of bytes.
  unsigned character(const Location &Where);
  /// Whether one of clang-tidy's NOLINT forms turns \p Rule off there.
  bool isSuppressed(const Location &Where, llvm::StringRef Rule);
  /// Each start or end of a silenced block that lacks its partner, in the files
  /// that isSuppressed() was asked about.
  [[nodiscard]] const std::set<Note> &unpaired() const { return Unpaired; }

private:
  struct File;
  File &open(llvm::StringRef Path);

  const Overlay &Tree;
  llvm::StringMap<std::unique_ptr<File>> Files;
  std::set<Note> Unpaired;
};

/// One use of a NOLINT or noqa comment.
struct SuppressionUse {
  Location Comment; ///< The place that it covers.
  Location Finding;
  std::string Rule;

  auto operator<=>(const SuppressionUse &) const = default;
};
using SuppressionUses = std::set<SuppressionUse>;

/// Drops the findings and origins that a NOLINT covers.
SuppressionUses dropSuppressed(std::vector<Finding> &Findings,
                               SourceText &Text);

} // namespace backend_tidy
