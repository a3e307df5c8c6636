// What a flow rule judges trails with: the terms and solver of one search.
#pragma once

#include "checks/Finding.h"
#include "checks/flow/Search.h"
#include "checks/model/Torch.h"

namespace backend_tidy {

/// The linked program, and what is known of it besides its code.
struct Subject {
  const flow::Program &Code;
  const model::Settings &Configured;
  const model::TorchFacts &Torch;

  /// The registrations of \p F as a kernel.
  [[nodiscard]] llvm::ArrayRef<model::Kernel>
  kernels(const flow::Function &F) const {
    return Torch.registrations(F.Interface->Id);
  }
  [[nodiscard]] bool isEntryPoint(const flow::Function &F) const {
    return matchesAny(Configured.EntryPoints, F.name());
  }
};

/// Its results are kept for as long as the functions on a trail, and what they
/// call, stay the same. So a case must look at no others.
struct Inquiry : Subject {
  flow::World &W;
  flow::Solver &Solve;

  /// A rule's view of one sink, which collects the origins of its fault.
  class Case : public flow::Suspicion {
  public:
    /// Why the values of \p Way show no fault, whatever its conditions are.
    virtual std::string whyHarmless(const flow::Trail & /*Way*/) {
      return "no evidence: nothing on this path shows the fault";
    }

    flow::Truth judge(const flow::Trail &Way) final {
      const flow::Truth Found = conclude(Way);
      if (Found == flow::Truth::Yes)
        Origins.pop_back();
      return Found;
    }

    std::vector<Origin> Origins;
  };

  /// The origin of \p Way, with a note for each step. \p Input may be empty.
  [[nodiscard]] Origin originOf(const flow::Trail &Way, std::string Message,
                                std::string Input) const;
};

} // namespace backend_tidy
