// A rule with a predicate and bounds of its own, on the engine as it is.
#include "checks/engine/Fields.h"
#include "checks/engine/OpaqueGuards.h"
#include "checks/models/Libraries.h"
#include "checks/runner/CallGraphScheduler.h"
#include "checks/runner/CoverageTracker.h"

#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"

#include <gmock/gmock.h>

using namespace llvm;
using namespace testing;
using namespace backend_tidy::flow;

namespace backend_tidy::tests {
namespace {

/// The first argument must be at most 65,535, for inputs up to 4,096.
class AtMostChecker final : public SinkChecker {
public:
  explicit AtMostChecker(QueryContext &Context)
      : Context(Context), T(Context.Ctx.T) {}

  SmallVector<Term, 4> observe(const Site &AtSink) override {
    return {AtSink.Arguments.front()};
  }
  bool isPossible(const SinkPath &Path) override {
    return Context.Solve.isPlausible(isTooLarge(Path), Path.Condition);
  }
  Truth conclude(const SinkPath &Path) override {
    if (!keptFieldsIn(Context.Ctx, Path.Values).empty())
      return Truth::No;
    const SmallVector<Term> Inputs = variablesIn(Path.Values);
    Term Bounds = T.True;
    for (Term Input : Inputs)
      Bounds = T.both(Bounds, Context.Solve.within(Input, 0, 4096));
    const Answer Found = solveDespiteUnseenGuards(
        T, Context.Solve, {Path.Condition, isTooLarge(Path), Bounds}, Inputs);
    if (Found.Holds == Truth::Yes) {
      EXPECT_GT(evaluate(Path.Values.front(), Found.Values), Most);
      Origins.push_back(Context.originOf(Path, "too large", ""));
    }
    return Found.Holds;
  }

private:
  static constexpr int64_t Most = 65'535;

  Term isTooLarge(const SinkPath &Path) {
    return T.less(T.constant(Most), Path.Values.front());
  }

  QueryContext &Context;
  Terms &T;
};

/// The functions from which \p Code can pass too much to `dispatch`.
std::vector<std::string> originsIn(const Twine &Code) {
  const std::unique_ptr<clang::ASTUnit> Parsed =
      clang::tooling::buildASTFromCode(("void dispatch(long);" + Code).str());
  const model::Settings Configured;
  const model::LibraryNames Words(Configured);
  Sources Files(Parsed->getSourceManager(),
                [](clang::FileEntryRef /*File*/) { return true; });
  Program Linked;
  Linked.add(Lowering(Parsed->getASTContext(), Files, Words).run(nullptr), {0});
  Linked.link();

  const model::TorchFacts Torch;
  const ProgramContext Context{Linked, Configured, Torch};
  WatchedSinks Watched;
  Results Out;
  FlowRuleContext(RuleId{}, Context, Watched, Out)
      .watch([](const Call &Made, const Function & /*In*/) {
        return Made.Callee->Name == "dispatch" ? checkerFactory<AtMostChecker>()
                                               : nullptr;
      });
  const SearchOptions Options;
  CoverageTracker Tracker(Context, Options, Out);
  searchSinks(Context, Watched, Options, Tracker, Out);
  EXPECT_THAT(Out.Unchecked, IsEmpty());
  std::vector<std::string> Names;
  for (const Finding &Found : Out.Findings)
    for (const Origin &From : Found.Origins)
      Names.push_back(From.Function);
  return Names;
}

TEST(OwnPredicate, IsFollowedThroughCallsAndGuards) {
  EXPECT_THAT(originsIn(R"(
    void run(long items) { dispatch((items + 63) / 64); }
    void area(long w, long h) { run(w * h); }
    void row(long w) { run(w * 4); }
    void checked(long w, long h) { if (w <= 1024 && h <= 1024) run(w * h); })"),
              ElementsAre("area"));
}

TEST(OwnPredicate, IsFollowedThroughAField) {
  EXPECT_THAT(originsIn(R"(
    class Launch {
      long groups = 1;
    public:
      void resize(long n) { groups = n * 100; }
      void shrink(long n) { groups = n / 2; }
      void run() { dispatch(groups); }
    };)"),
              ElementsAre("Launch::resize"));
}

} // namespace
} // namespace backend_tidy::tests
