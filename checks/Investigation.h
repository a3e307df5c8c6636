// What a flow rule is given: the linked program, and the means to search it.
#pragma once

#include "checks/Analysis.h"
#include "checks/flow/Search.h"

namespace backend_tidy {

class Investigation {
public:
  Investigation(llvm::StringRef Rule, flow::World &W, flow::Solver &Solve,
                const model::Settings &Configured,
                const model::TorchFacts &Torch, Results &Out);

  flow::World &W;
  flow::Solver &Solve;
  const model::Settings &Configured;
  const model::TorchFacts &Torch;

  /// A rule's view of one sink, which collects the origins of its fault.
  class Case : public flow::Suspicion {
  public:
    std::vector<Origin> Origins;
    bool FollowsPath = false;
  };
  /// Traces every call for which \p Open returns a case, and reports it if the
  /// case ends with an origin.
  void run(llvm::function_ref<std::unique_ptr<Case>(const flow::Call &,
                                                    const flow::Function &In)>
               Open);

  /// The registrations of \p F as a kernel.
  [[nodiscard]] llvm::ArrayRef<model::Kernel>
  kernels(const flow::Function &F) const;
  [[nodiscard]] bool isEntryPoint(const flow::Function &F) const;
  /// The origin of \p Way, with a note for each step. \p Input may be empty.
  [[nodiscard]] Origin originOf(const flow::Trail &Way, std::string Message,
                                std::string Input) const;
  /// Those that the rule's look at the syntax has made, and \p Accept turns
  /// down, go.
  void filterFindings(llvm::function_ref<bool(const Origin &)> Accept);
  void noteGap(const Location &Where, std::string Reason);

private:
  llvm::StringRef Rule;
  Results &Out;
};

} // namespace backend_tidy
