// Searches the call graph one component at a time, callees first.
#pragma once

#include "checks/Investigation.h"

namespace backend_tidy {

class Accounting;

/// Adds the findings of the watched sinks to \p Out, and their cuts to \p
/// Books. Each search has a world of its own, so its result depends neither on
/// the order of searches nor on which of them the memo has made needless.
void traceSinks(const Subject &Whole, const Watchlist &Watched,
                const SearchOptions &Options, Accounting &Books, Results &Out);

} // namespace backend_tidy
