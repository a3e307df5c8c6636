// Puts the entries of a project's files together, and searches them.
#pragma once

#include "checks/runner/RuleRunner.h"
#include "driver/facts/FactCache.h"

#include "llvm/ADT/MapVector.h"

namespace backend_tidy {

/// \p Files has an entry for each source file, in the project's order. Only
/// what has changed since an earlier run is searched again.
Results searchProject(llvm::ArrayRef<const FactEntry *> Files,
                      const Configuration &Config, FactCache &Kept,
                      unsigned Jobs, const std::optional<Location> &Explained,
                      const DebugOutputs &Debug);

/// Notes that \p Files, with their \p Entries, make up the project.
void saveIndex(llvm::ArrayRef<SourceFile> Files,
               llvm::ArrayRef<const FactEntry *> Entries,
               const Configuration &Config, FactCache &Kept);
/// What was last saved; empty if nothing was.
ProjectIndex loadIndex(const FactCache &Kept);

/// Each entry, with the numbers of the files that it is a part of.
using Parts = llvm::MapVector<const FactEntry *, std::vector<unsigned>>;
/// A file may have no entry.
Parts partsOf(llvm::ArrayRef<const FactEntry *> Files, FactCache &Kept);

/// What earlier runs of \p Rules have searched.
SearchCache loadSearchCache(llvm::ArrayRef<const Rule *> Rules,
                            const FactCache &Kept);

} // namespace backend_tidy
