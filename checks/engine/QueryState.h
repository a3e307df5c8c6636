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
  /// Paths that ended without a fault, for fields to take further.
  std::deque<const SinkPath *> Ended = {};
  using TermsIn = std::pair<const Function *, llvm::SmallVector<Term, 8>>;
  std::set<TermsIn> Seen = {};
  std::set<TermsIn> RelevantSeen = {}; ///< Values, with the conditions on them.
  std::set<TermsIn> Merged = {}; ///< Those of them that have a merged path.
  std::map<const Function *, unsigned> Count = {};
  llvm::SmallPtrSet<const Function *, 8> Origins = {};
  std::map<llvm::StringRef, unsigned> Readers = {};

  void cut(IncompleteReason Kind, const Function &In) {
    Out.Cutoffs.insert({Kind, In.Where});
  }
};

} // namespace backend_tidy::flow
