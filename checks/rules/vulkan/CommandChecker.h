// A call of one of the commands in the table, as a rule about its sizes or its
// handles sees it.
#pragma once

#include "checks/rules/FlowRuleContext.h"
#include "checks/rules/vulkan/Zeros.h"

namespace backend_tidy {

class CommandChecker : public ZeroChecker {
public:
  CommandChecker(QueryContext &Context, const model::Command &Called,
                 std::vector<const model::Requirement *> Needs);

  /// The entry for a C function, its pointer or its method in Vulkan-Hpp,
  /// unless the project defines \p Made's callee itself.
  static const model::Command *commandOf(const ProgramContext &Context,
                                         const flow::Call &Made,
                                         const flow::Function &In);

  llvm::SmallVector<flow::Term, 4> observe(const flow::Site &AtSink) final;
  flow::Truth conclude(const flow::SinkPath &Path) final;

protected:
  virtual flow::ZeroAnswer find(const flow::SinkPath &Path,
                                flow::Term Value) = 0;
  [[nodiscard]] virtual std::string messageFor(const model::Requirement &Need,
                                               flow::Term Value) const = 0;

private:
  /// The parameters by their C names, as the fields of one value.
  [[nodiscard]] flow::Term parametersOf(const flow::Site &AtSink) const;

  const model::Command &Called;
  std::vector<const model::Requirement *> Needs;
};

} // namespace backend_tidy
