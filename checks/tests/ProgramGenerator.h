// Writes small random C++ programs that pass sizes to `sink(id, size)`.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace backend_tidy::tests {

/// Roots take two vectors and a flag, and return unless both vectors have at
/// most MaxSize elements, so that running them on every input is possible.
class ProgramGenerator {
public:
  static constexpr unsigned MaxSize = 4;
  static constexpr unsigned RootCount = 8;

  /// \p IsInexact adds what the engine follows only in part: a number from code
  /// out of sight, `outside()`; long loops; and a field that no call links to
  /// its reader.
  explicit ProgramGenerator(unsigned Seed, bool IsInexact = false);

  std::string Header;
  std::string Helpers; ///< One file.
  std::string Roots;   ///< Another, with `root0` and so on.

private:
  unsigned pick(size_t End) { return Random() % End; }
  std::string place();
  std::string number(unsigned Depth);
  std::string condition(unsigned Depth);
  std::string statement(unsigned Depth, bool InLoop);
  std::string block(unsigned Depth, bool InLoop, unsigned Length);
  std::string call(unsigned Helper);
  /// Declares a class, and returns a statement that fills its field.
  std::string keptAndRead(unsigned Root);
  /// Replaces each `N`, `P`, `C`, `B` and `L` after a `$` with a number, place,
  /// condition, block or loop body; `$D` is a digit, `$S` a new sink's id.
  std::string expand(const std::string &Pattern, unsigned Depth,
                     bool InLoop = false);

  std::mt19937 Random;
  bool IsInexact;
  std::vector<std::string> Inputs;
  unsigned Callable = 0;
  unsigned Sinks = 0;
};

} // namespace backend_tidy::tests
