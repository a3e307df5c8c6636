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
  std::pair<unsigned, unsigned> First;
  std::pair<unsigned, unsigned> Last;
};

} // namespace backend_tidy
