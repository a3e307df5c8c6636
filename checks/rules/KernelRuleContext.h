// What a rule on compute shaders gets: one variant of a shader, and its runs.
#pragma once

#include "checks/kernel/Simulation.h"
#include "checks/rules/Finding.h"

#include "llvm/ADT/Twine.h"

namespace backend_tidy {

class KernelRuleContext {
public:
  struct Run {
    kernel::Scenario Given;
    kernel::Observations Seen;
  };
  /// Whether a run shows the fault in question.
  using Shows = llvm::function_ref<bool(const kernel::Observations &)>;

  /// \p Shader is the file that was compiled.
  KernelRuleContext(const kernel::Program &Code, std::string Shader)
      : Code(Code), Shader(std::move(Shader)) {}

  const kernel::Program &Code;
  const Rule *Current = nullptr;
  std::vector<Finding> Findings;
  /// Why the shader is not checked to its end, if it is not.
  std::optional<Incomplete> Cutoff;

  /// The last workgroup of a dispatch whose counts are one past its first.
  const Run &runPastTheEnd();
  /// That run, and others with small counts, whole workgroups and flags set.
  const std::vector<Run> &runs();

  /// \p Faulty, with 1 for each parameter that the fault does not need.
  Run simplify(Run Faulty, Shows HasFault);
  /// Has each parameter in \p Changed at a whole number of workgroups, if the
  /// fault is then gone.
  std::optional<kernel::Scenario> controlFor(const kernel::Scenario &Faulty,
                                             kernel::Taint Changed,
                                             Shows HasFault);

  [[nodiscard]] Location placeOf(const kernel::Instruction &I) const;
  /// The input names the parameters that are not 1 or are in \p Named, and then
  /// says \p WhatHappens.
  Origin &report(const kernel::Instruction &At, const llvm::Twine &Message,
                 const kernel::Scenario &Faulty, kernel::Taint Named,
                 const llvm::Twine &WhatHappens);
  [[nodiscard]] KernelInput inputFor(const kernel::Scenario &Given,
                                     kernel::Taint Named) const;

private:
  Run run(kernel::Scenario Given);
  void addRun(kernel::Scenario Given);
  [[nodiscard]] kernel::Scenario allAt(uint64_t Value, uint32_t Group) const;
  [[nodiscard]] kernel::Scenario withFlags(kernel::Scenario Given) const;

  std::string Shader;
  std::vector<Run> Runs;
};

} // namespace backend_tidy
