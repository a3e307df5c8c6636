// The state of one call of Search::trace().
#pragma once

#include "checks/flow/Search.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace backend_tidy::flow {

struct Search::Tracing {
  const Pursuit &Wanted;
  Suspicion &Suspect;
  Traced Out = {};
  uint64_t Limit = 0; ///< For Search::spent().
  /// Each trail, with a caller that it is yet to be taken to.
  std::deque<std::pair<const Trail *, const Function *>> Queue = {};
  /// Trails that ended without a fault, for fields to take further.
  std::deque<const Trail *> Ended = {};
  std::set<std::pair<const Function *, llvm::SmallVector<Term, 8>>> Seen = {};
  std::set<std::pair<const Function *, llvm::SmallVector<Term, 8>>> Essences =
      {};
  std::map<const Function *, unsigned> Count = {};
  llvm::SmallPtrSet<const Function *, 8> Origins = {};
  std::set<llvm::StringRef> FaultyFields = {};
  std::map<llvm::StringRef, unsigned> Readers = {};
};

} // namespace backend_tidy::flow
