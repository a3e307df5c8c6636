// What searches have concluded, for a later run to reuse.
#pragma once

#include "checks/engine/Cutoff.h"
#include "checks/rules/Results.h"

namespace backend_tidy {

/// What one search has found out about one sink.
struct SinkResult {
  uint64_t Sink = 0;
  std::vector<Origin> Origins;
  std::vector<flow::Lead> Leads;
  std::vector<flow::Cutoff> Cutoffs;
  /// If it has cutoffs, the fields whose writers they may hide.
  std::set<std::string> FieldsCut;
  bool IsOpen = false;            ///< Some path goes on in the callers.
  std::vector<Note> Reasons = {}; ///< As in Results.
  std::set<Setting> Hints = {};
  uint64_t Steps = 0;
};

/// Visits each place that \p Reached names, its reasons aside.
inline void forEachPlace(SinkResult &Reached,
                         llvm::function_ref<void(Location &)> Visit) {
  for (Origin &From : Reached.Origins)
    forEachPlace(From, Visit);
  for (flow::Cutoff &Made : Reached.Cutoffs) {
    Visit(Made.In);
    Visit(Made.Where);
    if (!Made.HiddenOrigin.File.empty())
      Visit(Made.HiddenOrigin);
  }
}

/// A place in terms that survive moved code: a function's version, and the
/// number of one of its calls from 1, or else 0.
using Anchor = std::pair<uint64_t, unsigned>;

struct SearchRecord {
  std::vector<SinkResult> Conclusions;
  /// All that stood at each place that they name.
  std::map<Location, std::vector<Anchor>> Places;
  /// How many runs ago it was last of use.
  unsigned Age = 0;
};

/// By a hash of the code that was searched. It holds for one configuration.
using SearchCache = std::map<uint64_t, SearchRecord>;

} // namespace backend_tidy
