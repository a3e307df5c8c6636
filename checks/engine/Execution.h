// What one symbolic execution of a function, on unknown inputs, shows.
#pragma once

#include "checks/ir/Function.h"
#include "checks/symbolic/Memory.h"

#include "llvm/ADT/MapVector.h"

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
  /// The tests that have let each loop around the call go past its first round.
  llvm::SmallVector<Term, 1> LaterRounds = {};
};

/// Where a size that may be zero was read.
struct Read {
  Term Size;
  const Location *Where;
};

/// An input that unseen code was handed, and whose pointees it may write.
using Escape = std::pair<Term, UnknownKind>;

struct Execution {
  ObjectTable Table;
  std::vector<Site> Sites;
  std::vector<Read> Reads;
  /// If the context explains: the conditions that each instruction has added.
  std::vector<std::pair<Value, Term>> Tests;
  std::optional<Snapshot> Exit;
  Term Result = nullptr; ///< With an Exit.
  /// What a caller must forget, as only it knows the objects.
  llvm::SmallMapVector<Term, UnknownKind, 4> Escapes;
  bool ForgetsGlobals = false;
  unsigned Steps = 0;
  /// The instruction at which the budget ran out, if it did.
  Value CutAt = NoValue;
};

} // namespace backend_tidy::flow
