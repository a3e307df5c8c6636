// What one symbolic execution of a function, on unknown inputs, shows.
#pragma once

#include "checks/flow/Function.h"
#include "checks/flow/Memory.h"

#include <optional>

namespace backend_tidy::flow {

/// A point in a function, in terms of that function's inputs.
struct Snapshot {
  Term Condition; ///< When the point is reached.
  Memory Objects;
};

/// One execution of a call; a loop gives several.
struct Site {
  const Call *Made;
  const Function *Target; ///< Null for the callee as it is declared.
  Snapshot Before;
  llvm::SmallVector<Term, 4> Arguments;
  /// Target is a closure that was handed on here, and may run at any time.
  bool IsHandover = false;
};

/// Where a size that may be zero was read.
struct Read {
  Term Size;
  const Location *Where;
};

struct Summary {
  ObjectTable Table;
  std::vector<Site> Sites;
  std::vector<Read> Reads;
  /// If the world explains: the conditions that each instruction has added.
  std::vector<std::pair<Value, Term>> Tests;
  std::optional<Snapshot> Exit;
  unsigned Steps = 0;
  bool IsCutShort = false;
};

} // namespace backend_tidy::flow
