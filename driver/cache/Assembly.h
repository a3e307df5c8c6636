// Puts the entries of a project's files together, and searches them.
#pragma once

#include "checks/Analysis.h"
#include "driver/cache/Shelf.h"

namespace backend_tidy::cache {

/// \p Files has an entry for each source file, in the project's order. Only
/// what has changed since an earlier run is searched again.
Results analyse(llvm::ArrayRef<const Entry *> Files,
                const Configuration &Config, Shelf &Kept, unsigned Jobs);

/// Notes that \p Files, with their \p Entries, make up the project.
void enrol(llvm::ArrayRef<SourceFile> Files,
           llvm::ArrayRef<const Entry *> Entries, const Configuration &Config,
           Shelf &Kept);

/// Analyses the facts of the file \p Path together with those enrolled files
/// that have not changed since. It may run further rules than \p Config has.
Results analyseAmongEnrolled(llvm::StringRef Path, Facts Own,
                             const Configuration &Config, Shelf &Kept);

} // namespace backend_tidy::cache
