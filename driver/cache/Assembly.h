// Puts the entries of a project's files together, and searches them.
#pragma once

#include "checks/Analysis.h"
#include "driver/cache/Shelf.h"

#include "llvm/ADT/MapVector.h"

namespace backend_tidy::cache {

/// \p Files has an entry for each source file, in the project's order. Only
/// what has changed since an earlier run is searched again.
Results analyse(llvm::ArrayRef<const Entry *> Files,
                const Configuration &Config, Shelf &Kept, unsigned Jobs,
                const std::optional<Location> &Explained);

/// Notes that \p Files, with their \p Entries, make up the project.
void enrol(llvm::ArrayRef<SourceFile> Files,
           llvm::ArrayRef<const Entry *> Entries, const Configuration &Config,
           Shelf &Kept);
/// What was last enrolled; empty if nothing was.
Roster rosterOf(const Shelf &Kept);

/// Each entry, with the numbers of the files that it is a part of.
using Parts = llvm::MapVector<const Entry *, std::vector<unsigned>>;
/// A file may have no entry.
Parts partsOf(llvm::ArrayRef<const Entry *> Files, Shelf &Kept);

/// What earlier runs of \p Rules have searched.
Memo memoOf(llvm::ArrayRef<const Rule *> Rules, const Shelf &Kept);

} // namespace backend_tidy::cache
