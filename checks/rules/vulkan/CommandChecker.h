// A call of one of the commands in the table, as a rule about its sizes or its
// handles sees it.
#pragma once

#include "checks/rules/FlowRuleContext.h"
#include "checks/rules/sizes/Zeros.h"

namespace backend_tidy {

/// A requirement, and the entry whose parameters it names.
using CommandNeed =
    std::pair<const model::Command *, const model::Requirement *>;

/// Finds the entries of a call. A project's configuration may add one to a
/// command that has one already.
class CommandTable {
public:
  explicit CommandTable(const ProgramContext &Context);

  /// For a C function, its pointer or its method in Vulkan-Hpp, unless the
  /// project defines \p Made's callee itself.
  [[nodiscard]] std::vector<CommandNeed>
  needsOf(const flow::Call &Made, const flow::Function &In,
          std::vector<model::Requirement> model::Command::*Kind) const;

private:
  const flow::Program &Code;
  /// The second has its keys in lower case.
  llvm::StringMap<llvm::SmallVector<const model::Command *, 1>> InC, InHpp;
};

class CommandChecker : public ZeroChecker {
public:
  CommandChecker(QueryContext &Context, std::vector<CommandNeed> Needs)
      : ZeroChecker(Context), Needs(std::move(Needs)) {}

  llvm::SmallVector<flow::Term, 4> observe(const flow::Site &AtSink) final;
  flow::Truth conclude(const flow::SinkPath &Path) final;

protected:
  virtual flow::ZeroAnswer find(const flow::SinkPath &Path,
                                flow::Term Value) = 0;
  [[nodiscard]] virtual std::string messageFor(const model::Requirement &Need,
                                               flow::Term Value) const = 0;

private:
  /// The parameters by their C names, as the fields of one value.
  [[nodiscard]] flow::Term parametersOf(const model::Command &Called,
                                        const flow::Site &AtSink) const;

  std::vector<CommandNeed> Needs;
};

} // namespace backend_tidy
