// Searches the call graph one component at a time, callees first.
#pragma once

#include "checks/rules/FlowRuleContext.h"
#include "checks/runner/SearchOptions.h"

namespace backend_tidy {

class CoverageTracker;

/// Adds the findings of the watched sinks to \p Out, and their cutoffs to \p
/// Tracker. Each search has a context of its own, so its result depends neither
/// on the order of searches nor on which of them the search cache has made
/// needless.
void searchSinks(const ProgramContext &Context, const WatchedSinks &Watched,
                 const SearchOptions &Options, CoverageTracker &Tracker,
                 Results &Out);

} // namespace backend_tidy
