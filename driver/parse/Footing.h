// Parses a file or a layer on precompiled headers, into an entry of the cache.
#pragma once

#include "driver/parse/Harvest.h"

namespace backend_tidy {

/// A layer that others can be parsed on, or the absence of one.
struct Footing {
  const cache::Entry *Top = nullptr;
  std::string Precompiled = {};
  const Footing *Below = nullptr;
};

/// Fills in \p Draft, and returns it encoded. It is a layer if it has headers,
/// and then takes only its flags from \p File. Runs in a worker.
std::string parseOnto(const Footing &On, cache::Entry Draft,
                      const SourceFile &File, cache::Shelf &Kept,
                      const HarvestOptions &Options);

} // namespace backend_tidy
