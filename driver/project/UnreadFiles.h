// Finds the source files and folders in the paths that a run has not read.
#pragma once

#include "checks/rules/Incomplete.h"
#include "driver/config/Configuration.h"

#include "llvm/ADT/StringSet.h"

namespace backend_tidy {

/// \p Seen holds the canonical paths of the files that were read.
std::vector<Incomplete> findUnreadFiles(llvm::ArrayRef<std::string> Paths,
                                        const llvm::StringSet<> &Seen,
                                        const Configuration &Config);

/// If \p One is a file that was not read at all, it may define any function
/// that it names. The files that call those are then affected by it.
void addCallersOfUnread(
    Incomplete &One,
    const std::map<std::string, std::set<std::string>> &CallersOfUndefined,
    const Overlay &Tree);

} // namespace backend_tidy
