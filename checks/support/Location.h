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

struct Note {
  Location Where;
  std::string Message;

  auto operator<=>(const Note &) const = default;
};

/// From one line and column to another, both included, in a file that is known.
struct Span {
  using Point = std::pair<unsigned, unsigned>;
  Point First, Last;
};

/// Whether the call at \p Where stands on the line of \p Asked.
inline bool covers(const Location &Where, const Span &Extent,
                   const Location &Asked) {
  return Where.File == Asked.File &&
         (Where.Line == Asked.Line || (Extent.First.first <= Asked.Line &&
                                       Asked.Line <= Extent.Last.first));
}

} // namespace backend_tidy
