// Runs one workgroup of a kernel on chosen parameters, and notes what it does.
#pragma once

#include "checks/kernel/Program.h"

#include <bitset>

namespace backend_tidy::kernel {

struct Scenario {
  /// One for each of the interface's parameters.
  std::vector<uint64_t> Parameters;
  /// Along X, of a dispatch of two.
  uint32_t Group = 0;
  /// Whether an `if` on a value that is not followed is taken where all that it
  /// does is to jump, as with `continue`. Any other is never taken.
  bool TakesJumps = false;
};

/// A bit for each parameter that a value depends on; the last ones share one.
using Taint = uint64_t;
Taint taintOf(size_t Parameter);

using Invocations = std::bitset<1024>;

/// A barrier that some invocations do not reach.
struct Divergence {
  Invocations Missing;
  bool HaveReturned;
  /// The branch that has taken the first of them elsewhere.
  const Instruction *Branch;
  Taint Cause;
};

/// Two uses of a shared cell with no barrier between, in the order of the text.
struct Race {
  struct Use {
    const Instruction *By = nullptr;
    uint32_t Invocation = 0;
  };
  Use Earlier, Later;
  uint32_t Cell;
};

/// A test of the global ID against a parameter, or a use of a storage buffer.
struct IdEvent {
  const Instruction *By;
  /// Of a test.
  size_t Parameter = 0;
  bool LetsEqualPass = false;
  /// Of a use: whether the ID is its index, and the last ID that gets there.
  bool IsIndexedById = false;
  uint32_t LastId = 0;
};

struct Observations {
  /// These go by the place in the source, with the first at each.
  std::map<Location, std::pair<const Instruction *, Divergence>> Divergences;
  std::map<Location, Race> Races;
  std::vector<IdEvent> Events;
  /// An access past the end of a shared variable, whatever the parameters are.
  const Instruction *Overrun = nullptr;
  bool IsFinished = true;
};

/// Each integer in a storage buffer is 1, and a subgroup has 32 invocations.
Observations simulate(const Program &Whole, const Scenario &Given);

} // namespace backend_tidy::kernel
