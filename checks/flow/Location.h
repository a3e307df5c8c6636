// A position in a source file that outlives the AST.
#pragma once

#include <compare>
#include <string>
#include <utility>

namespace backend_tidy {

struct Location {
  std::string File; ///< Absolute, with links resolved.
  unsigned Line = 0;
  unsigned Column = 0; ///< In bytes, from 1.

  auto operator<=>(const Location &) const = default;
};

/// From one line and column to another, both included, in a file that is known.
struct Span {
  using Point = std::pair<unsigned, unsigned>;
  Point First, Last;
};

} // namespace backend_tidy
