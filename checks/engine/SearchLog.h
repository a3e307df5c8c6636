// Tells a developer what the search does, step by step.
#pragma once

#include "checks/engine/SinkPath.h"
#include "checks/ir/Program.h"

namespace backend_tidy::flow {

/// It makes no term and spends no step, so it changes no result.
class SearchLog {
public:
  /// Without \p Out, it does nothing.
  SearchLog(llvm::raw_ostream *Out, const Program &Code, const Terms &T)
      : Out(Out), Code(Code), T(T) {}

  void executed(const Function &F, const Execution &Of) const;
  /// \p Path has got as far as its first function.
  void reached(const SinkPath &Path) const;
  /// What has become of \p Path.
  void outcome(const SinkPath &Path, const llvm::Twine &What) const;

private:
  [[nodiscard]] std::string spell(Term Root) const;

  llvm::raw_ostream *Out;
  const Program &Code;
  const Terms &T;
};

} // namespace backend_tidy::flow
