// Gets each file's facts by the cheapest way that is safe: from the cache, by
// a parse on shared headers, or by a parse of its own.
#pragma once

#include "driver/facts/FactCache.h"

namespace backend_tidy {

struct ParseOptions {
  const Configuration &Config;
  unsigned Jobs;
  bool WantsCatalogues;
  bool SkipsLibraryBodies;
};

/// One entry for each of \p Files.
std::vector<const FactEntry *> parseFiles(llvm::ArrayRef<SourceFile> Files,
                                          FactCache &Kept,
                                          const ParseOptions &Options);

} // namespace backend_tidy
