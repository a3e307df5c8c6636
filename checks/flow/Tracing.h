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
  using TermsIn = std::pair<const Function *, llvm::SmallVector<Term, 8>>;
  std::set<TermsIn> Seen = {};
  std::set<TermsIn> Essences = {};
  std::set<TermsIn> Merged = {}; ///< The essences that have a merged trail.
  std::map<const Function *, unsigned> Count = {};
  llvm::SmallPtrSet<const Function *, 8> Origins = {};
  std::map<llvm::StringRef, unsigned> Readers = {};

  void cut(GapKind Kind, const Function &In) {
    Out.Cuts.insert({Kind, In.Where});
  }
};

} // namespace backend_tidy::flow
