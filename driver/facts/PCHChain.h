// Parses a file or a PCH on precompiled headers, into an entry of the cache.
#pragma once

#include "driver/facts/ParseScheduler.h"

namespace backend_tidy {

/// A PCH that others can be parsed on, or the absence of one.
struct PCHChain {
  const FactEntry *Top = nullptr;
  std::string Precompiled = {};
  const PCHChain *Below = nullptr;
};

/// Fills in \p Draft, and returns it encoded. It is a PCH if it has headers,
/// and then takes only its flags from \p File. Runs in a worker.
std::string parseOnto(const PCHChain &On, FactEntry Draft,
                      const SourceFile &File, FactCache &Kept,
                      const ParseOptions &Options);

} // namespace backend_tidy
