// Writes the configuration for a project that has no compilation database.
#pragma once

#include "driver/init/Layout.h"

namespace backend_tidy::init {

/// What the preprocessor and a first analysis have shown.
struct Leniency {
  /// Patterns for the headers that are missing.
  std::set<std::string> Stubs;
  bool HasParseErrors = true;
  bool FailsOnIncomplete = false;
};

/// Every key with its explanation, and none set but `fail-on-incomplete`.
llvm::StringRef settingsTemplate();
/// That template, filled in. It names no path outside the project.
std::string settingsFor(const Layout &Project, const Leniency &Allowed);
/// \p Some are files and folders. Files that lie among other code are named by
/// their extension where that tells them apart.
Paths patternsFor(const Paths &Some, const Layout &Project);
/// A pattern that matches \p Name alone.
std::string literalPattern(llvm::StringRef Name);
/// In YAML, with quotes only where they are needed.
std::string scalar(llvm::StringRef Text);

} // namespace backend_tidy::init
