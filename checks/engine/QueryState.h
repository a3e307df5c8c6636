// The state of one call of Search::search().
#pragma once

#include "checks/engine/Search.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace backend_tidy::flow {

struct Search::QueryState {
  const SinkQuery &Wanted;
  PathChecker &Checker;
  QueryResult Out = {};
  uint64_t Limit = 0; ///< For Search::spent().
  /// Each path, with a caller that it is yet to be taken to.
  std::deque<std::pair<const SinkPath *, const Function *>> Queue = {};
  /// A function, and the shape of some terms over its inputs.
  using TermsIn = std::pair<const Function *, uint64_t>;
  std::set<TermsIn> Seen = {};
  /// The paths that are kept of one function, and the shapes of their causes.
  struct Room {
    unsigned Paths = 0;
    std::set<uint64_t> Causes, Merged;
  };
  std::map<const Function *, Room> Rooms = {};
  /// Likewise, of the overrides of one name.
  struct Slot {
    llvm::SmallPtrSet<const Function *, 4> Overrides;
    std::set<uint64_t> Causes;
  };
  llvm::StringMap<Slot> Slots = {};
  llvm::DenseMap<const SinkPath *, const SinkPath *> WithUnknownObject{};
  llvm::SmallPtrSet<const Function *, 8> Origins = {};

  void cut(IncompleteReason Kind, const Function &In) {
    Out.Cutoffs.insert({Kind, In.Where});
  }
};

} // namespace backend_tidy::flow
