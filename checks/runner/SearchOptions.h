// How one search over the program is to run, and what it tells a developer.
#pragma once

#include "checks/runner/SearchCache.h"

#include <chrono>

namespace backend_tidy {

/// What one query about one sink has cost.
struct QueryCost {
  std::string Function; ///< The one whose component was searched.
  /// The first reason for which it stopped short, if it did.
  std::optional<IncompleteReason> Cutoff;
  std::chrono::nanoseconds Time;
  uint64_t ExecutedSteps; ///< In symbolic execution.
  uint64_t SearchSteps;   ///< On paths, terms and the solver.
  uint64_t SolverCalls;   ///< Questions that no earlier answer settled.
  uint64_t Z3Calls;       ///< Those of them that the local search left open.
};

/// Each is null unless it is wanted.
struct DebugOutputs {
  /// Gets the IR of the function around the line that is explained.
  llvm::raw_ostream *IR = nullptr;
  /// Gets each step of the search, which then runs on one thread.
  llvm::raw_ostream *Log = nullptr;
  std::vector<QueryCost> *Costs = nullptr;
};

struct SearchOptions {
  unsigned Jobs = 1;
  /// Is read, and brought up to date. May be null.
  SearchCache *Earlier = nullptr;
  /// The project's folder, which the search cache's keys leave out.
  llvm::StringRef Root = {};
  /// Only the sinks on this line are searched, and without a search cache.
  std::optional<Location> Explained = {};
  bool ListsUndefined = false; ///< Whether to fill CallersOfUndefined.
  DebugOutputs Debug = {};
};

} // namespace backend_tidy
