// Says where a search has stopped: short, or at a field.
#pragma once

#include "checks/support/IncompleteReason.h"
#include "checks/support/Location.h"

namespace backend_tidy::flow {

/// A place where a search has left paths unchecked.
struct Cutoff {
  IncompleteReason Kind;
  /// Where the function is declared whose callers are left unchecked.
  Location In;
  Location Where = In; ///< The function or call that is the cause.
  /// If it only hides this origin, it is void once that has been found.
  Location HiddenOrigin = {};

  auto operator<=>(const Cutoff &) const = default;
};

/// The key of a field whose writers may leave a faulty value, and a hash of
/// what its reader asks of the object.
using Lead = std::pair<std::string, uint64_t>;

} // namespace backend_tidy::flow
