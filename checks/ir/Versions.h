// Names each function by all that a search can read in it or in what it calls.
// Lines and columns do not count, so that an edit leaves the code below alone.
#pragma once

#include "checks/ir/Program.h"

namespace backend_tidy::flow {

/// A hash of all that \p F itself holds, but for its places.
uint64_t meaningOf(const Function &F);

class Versions {
public:
  /// Paths count from \p Root, so that another checkout agrees. \p Standing
  /// adds what only the rules know of a function.
  Versions(const Program &Code, llvm::StringRef Root,
           llvm::function_ref<uint64_t(const Function &)> Standing);

  [[nodiscard]] uint64_t of(const Function &F) const { return All[F.Index]; }
  /// One that stays when the function is edited.
  [[nodiscard]] uint64_t nameOf(const Function &F) const;

private:
  [[nodiscard]] uint64_t ownPart(const Function &F) const;

  const Program &Code;
  llvm::StringRef Root;
  std::vector<uint64_t> All;
};

} // namespace backend_tidy::flow
