// How much work the analysis may do.
#pragma once

namespace backend_tidy::flow {

/// All work is counted in steps, never in time, so that results repeat.
struct Budget {
  unsigned Function = 600'000; ///< One function, with what it calls.
  unsigned Call = 30'000;      ///< One call in it, with what that calls.
  unsigned Loop = 4'000;       ///< One loop, before its effect is forgotten.
  unsigned Part = 3'000'000;   ///< The searches for all sinks, in one function.
  unsigned Least = 100'000;    ///< What a search gets once that is spent.
  unsigned Fields = 4'000'000; ///< All searches through fields, for one sink.
  unsigned Trails = 128;       ///< To one sink, from one function.
  unsigned Values = 4'096;   ///< Terms in what one trail observes at its sink.
  unsigned Solver = 500'000; ///< One question, in Z3's own units.
};

} // namespace backend_tidy::flow
