// A position in a source file that outlives the AST.
#pragma once

#include <compare>
#include <string>

namespace backend_tidy {

struct Location {
  std::string File; ///< Absolute, with links resolved.
  unsigned Line = 0;
  unsigned Column = 0; ///< In bytes, from 1.

  auto operator<=>(const Location &) const = default;
};

} // namespace backend_tidy
