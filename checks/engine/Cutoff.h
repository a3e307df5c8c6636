// Says where a search has stopped short.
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

} // namespace backend_tidy::flow
