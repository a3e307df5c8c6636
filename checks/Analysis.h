// Runs the rules: facts from each translation unit, then one search over all.
#pragma once

#include "checks/Memo.h"
#include "checks/Rules.h"
#include "checks/flow/Program.h"
#include "checks/flow/lower/Lowering.h"
#include "checks/model/Torch.h"

#include <set>

namespace backend_tidy {

/// All that outlives a translation unit's AST.
struct Facts {
  flow::Unit Code;
  model::TorchFacts Torch;
  std::vector<Finding> Findings; ///< Those of the syntax rules.
  CallSites Reported;
};

struct Results {
  std::vector<Finding> Findings;
  std::set<Gap> Gaps;
  CoverageByFile Covered;
  CallSites Sinks;  ///< The calls that flow rules looked at.
  CallSites Others; ///< Those that syntax rules reported.
  /// The names of all. Left to the caller, as an editor has no use for them.
  std::set<std::string> Functions;
  /// For the name of each function that the project declares but does not
  /// define, the files whose code leads to a call of it.
  std::map<std::string, std::set<std::string>> CallersOfUndefined;
  /// Why paths to the sinks that are to be explained show no fault.
  std::vector<Note> Reasons;
};

struct SearchOptions {
  unsigned Jobs = 1;
  /// Is read, and brought up to date. May be null.
  Memo *Earlier = nullptr;
  /// The project's folder, which the memo's keys leave out.
  llvm::StringRef Root = {};
  /// Only the sinks on this line are searched, and without a memo.
  std::optional<Location> Explained = {};
  bool ListsUndefined = false; ///< Whether to fill CallersOfUndefined.
};

class Analysis {
public:
  Analysis(const model::Settings &Configured, std::vector<const Rule *> Enabled)
      : Configured(Configured), Enabled(std::move(Enabled)) {}

  /// May be called from several threads at once. \p Also gets a look at the
  /// unit while its AST lives. \p Added is as for Lowering::run().
  [[nodiscard]] Facts
  gather(clang::ASTContext &AST, flow::Sources &Files,
         const flow::Completions *Added = nullptr,
         llvm::function_ref<void(const Inspection &)> Also = {}) const;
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
  std::vector<flow::Loss> Losses;
};

} // namespace backend_tidy
