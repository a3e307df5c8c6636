// Keeps what parsing a file gave, for as long as all that it read is the same.
#pragma once

#include "driver/Parser.h"
#include "driver/cache/Store.h"

namespace backend_tidy::cache {

/// As parse(). The cache only saves time: an entry that is damaged or cannot be
/// written is done without.
ParsedFile parseWith(Store &Cache, const ParseJob &Wanted);

} // namespace backend_tidy::cache
