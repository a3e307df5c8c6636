// Names of functions, fields and macros as a configuration writes them.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/GlobPattern.h"

#include <memory>

namespace backend_tidy::model {

/// A glob over qualified names. Outer scopes may be left out, unless it starts
/// with `::`.
class NamePattern {
public:
  static llvm::Expected<NamePattern> create(llvm::StringRef Text);

  [[nodiscard]] bool matches(llvm::StringRef Name) const;
  [[nodiscard]] llvm::StringRef text() const { return *Text; }

private:
  std::shared_ptr<const std::string> Text; ///< Glob points into it.
  llvm::GlobPattern Glob;
};

bool matchesAny(llvm::ArrayRef<NamePattern> Patterns, llvm::StringRef Name);

} // namespace backend_tidy::model
