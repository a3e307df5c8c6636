// Says where a search has stopped short.
#pragma once

#include "checks/flow/GapKind.h"
#include "checks/flow/Location.h"

namespace backend_tidy::flow {

/// A place where a search has left paths unchecked.
struct Cut {
  GapKind Kind;
  /// Where the function is declared whose callers are left unchecked.
  Location In;
  Location Where = In; ///< The function or call that is the cause.
  /// If it only hides this origin, it is void once that has been found.
  Location Suspect = {};

  auto operator<=>(const Cut &) const = default;
};

} // namespace backend_tidy::flow
