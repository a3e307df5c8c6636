// What a call of a function does, worked out once for all its callers.
#pragma once

#include "checks/engine/Execution.h"
#include "checks/ir/Program.h"

#include <mutex>

namespace backend_tidy::flow {

class Library;

/// Its terms are over the function's inputs, and are widened to a bounded size.
struct Summary {
  /// Takes from \p Ran, whose terms are \p From, what a caller can see.
  Summary(Terms &From, const Execution &Ran);

  /// Whether executing the function in place costs little. That is exact.
  [[nodiscard]] bool isCheap() const;

  Terms T;
  /// When it returns; null if the budget ran out before its end.
  Term Returns = nullptr;
  Term Result = nullptr;
  /// Addresses and their new values, both as seen on entry.
  std::vector<std::pair<Term, Term>> Writes;
  std::vector<Escape> Escapes;
  bool ForgetsGlobals;
  std::vector<Read> Reads;
  unsigned Steps; ///< Of its execution.
};

/// Makes each summary when it is first asked for, on any thread.
class Summaries {
public:
  Summaries(const Program &Code, const Library &Models)
      : Code(Code), Models(Models), Entries(Code.functions().size()) {}

  /// Making it asks only for those of functions that Program::rank() puts
  /// before \p F.
  const Summary &of(const Function &F);

private:
  struct Entry {
    std::once_flag Made;
    std::unique_ptr<Summary> Known;
  };

  const Program &Code;
  const Library &Models;
  std::vector<Entry> Entries;
};

} // namespace backend_tidy::flow
