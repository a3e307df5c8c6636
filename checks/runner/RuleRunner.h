// Runs the rules: facts from each translation unit, then one search over all.
#pragma once

#include "checks/frontend/Lowering.h"
#include "checks/ir/Program.h"
#include "checks/models/Torch.h"
#include "checks/rules/Results.h"
#include "checks/rules/Rules.h"
#include "checks/runner/SearchOptions.h"

#include <set>

namespace backend_tidy {

class RuleRunner {
public:
  RuleRunner(const model::Settings &Configured,
             std::vector<const Rule *> Enabled)
      : Configured(Configured), Enabled(std::move(Enabled)) {}

  /// May be called from several threads at once. \p Also gets a look at the
  /// unit while its AST lives. \p Added is as for Lowering::run().
  [[nodiscard]] Facts
  gather(clang::ASTContext &AST, flow::Sources &Files,
         const flow::Completions *Added = nullptr,
         llvm::function_ref<void(const ASTRuleContext &)> Also = {}) const;
  /// \p Files numbers, in rising order, the source files that have these facts.
  void add(Facts Gathered, std::vector<unsigned> Files);
  /// Call once, after the last add().
  Results finish(const SearchOptions &Options = {});

private:
  void search(const SearchOptions &Options, Results &Out);

  const model::Settings &Configured;
  std::vector<const Rule *> Enabled;
  flow::Program Code;
  std::vector<Facts> Units;
  std::vector<flow::LostCode> Losses;
};

} // namespace backend_tidy
