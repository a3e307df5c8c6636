// Finds the headers that a project's sources lack on this machine.
#pragma once

#include "driver/init/Layout.h"
#include "driver/project/Database.h"

namespace backend_tidy::init {

/// The canonical paths of the sources that lack each.
using MissingHeaders = std::map<std::string, std::vector<std::string>>;

/// By their names, those that count as empty too.
MissingHeaders findMissingHeaders(const Configuration &Config,
                                  llvm::ArrayRef<SourceFile> Files);
/// By patterns: one for all the headers of an SDK, and one for each other.
MissingHeaders groupByLibrary(const MissingHeaders &Named,
                              const Layout &Project);
/// Whether the project's own build seems to write what \p Pattern names.
bool isGenerated(llvm::StringRef Pattern, const Layout &Project);

} // namespace backend_tidy::init
