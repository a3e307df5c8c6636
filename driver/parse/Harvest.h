// Gets each file's facts by the cheapest way that is safe: from the cache, by
// a parse on shared headers, or by a parse of its own.
#pragma once

#include "driver/cache/Shelf.h"

namespace backend_tidy {

struct HarvestOptions {
  const Configuration &Config;
  unsigned Jobs;
  bool WantsCatalogues;
  bool SkipsLibraryBodies;
};

/// One entry for each of \p Files.
std::vector<const cache::Entry *> harvest(llvm::ArrayRef<SourceFile> Files,
                                          cache::Shelf &Kept,
                                          const HarvestOptions &Options);

} // namespace backend_tidy
