// What a flow rule is given: the linked program, in which it names its sinks.
#pragma once

#include "checks/rules/QueryContext.h"
#include "checks/rules/Results.h"
#include "checks/support/Digest.h"

namespace backend_tidy {

/// Makes a sink's checker, anew for each search that the sink takes part in.
using CheckerFactory =
    std::function<std::unique_ptr<SinkChecker>(QueryContext &)>;

/// For a checker whose constructor takes the QueryContext, then \p Given.
template <class Checker, class... Arguments>
CheckerFactory checkerFactory(const Arguments &...Given) {
  return [=](QueryContext &Context) {
    return std::make_unique<Checker>(Context, Given...);
  };
}

struct WatchedSink : flow::Sink {
  RuleId Rule;
  CheckerFactory Make;
  bool FollowsPath; ///< As in Finding.
  uint64_t Premise = 0;
};

/// What all rules have asked for.
struct WatchedSinks {
  std::vector<WatchedSink> Sinks;
  /// The answers that they got about the program as a whole.
  flow::Digest Premises;
};

class FlowRuleContext : public ProgramContext {
public:
  FlowRuleContext(RuleId Rule, const ProgramContext &Context,
                  WatchedSinks &Watched, Results &Out)
      : ProgramContext(Context), Rule(Rule), Watched(Watched), Out(Out) {}

  using Chooser = llvm::function_ref<CheckerFactory(const flow::Call &,
                                                    const flow::Function &In)>;
  /// Each call for which \p Choose returns a factory is a sink. It is reported
  /// if one of its checkers ends with an origin. With \p FollowsPath,
  /// clang-tidy and clangd show a finding in another file at the call that
  /// leaves the open one.
  void watch(Chooser Choose, bool FollowsPath = false);
  /// Returns \p Holds, and makes it a part of the search cache's keys. Use it
  /// for a fact about the whole program that checkers depend on.
  bool dependOn(bool Holds) {
    Watched.Premises.add(Holds);
    return Holds;
  }
  /// Likewise, for a fact that only the sink which is being chosen depends on.
  void sinkDependsOn(uint64_t Fact) { Premise = Fact; }
  /// The functions that \p IsStart takes, and all that they run on the host.
  [[nodiscard]] llvm::DenseSet<const flow::Function *>
  reachableFrom(llvm::function_ref<bool(const flow::Function &)> IsStart) const;
  /// Whether the rule's AST check has a finding at \p Where.
  [[nodiscard]] bool isReported(const Location &Where) const;
  /// Drops the findings of the rule's AST check that \p Accept turns down.
  void filterFindings(llvm::function_ref<bool(const Origin &)> Accept);
  /// The configuration does not fit the call at \p Where.
  void noteUnfitSetting(const Location &Where, const llvm::Twine &Message);

private:
  RuleId Rule;
  WatchedSinks &Watched;
  Results &Out;
  uint64_t Premise = 0;
};

} // namespace backend_tidy
