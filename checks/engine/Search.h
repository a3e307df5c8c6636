// Follows a suspected fault from a sink back through its callers.
#pragma once

#include "checks/engine/Cutoff.h"
#include "checks/engine/SearchLog.h"
#include "checks/engine/SinkPath.h"
#include "checks/engine/SymbolicExecutor.h"
#include "checks/symbolic/Solver.h"

#include "llvm/ADT/SetVector.h"

#include <deque>
#include <set>

namespace backend_tidy::flow {

/// What the search asks a rule about the paths to one sink.
class PathChecker {
public:
  virtual ~PathChecker() = default;

  /// The values at the sink that the rule is concerned with. They become
  /// SinkPath::Values, and the search restates them in each caller's terms.
  virtual llvm::SmallVector<Term, 4> observe(const Site &AtSink) = 0;
  /// Whether some caller of the path's function could still cause the fault.
  /// If not, the path is dropped.
  virtual bool isPossible(const SinkPath &Path) = 0;
  /// Whether a path that no caller can change any more shows the fault. With
  /// Truth::Yes, it records the fault too.
  virtual Truth conclude(const SinkPath &Path) = 0;
  /// As conclude(), but records nothing.
  virtual Truth judge(const SinkPath &Path) = 0;
};

/// What is asked about one sink, in one component of the call graph.
struct SinkQuery {
  Sink From;
  /// The paths that start in functions which the component calls.
  std::vector<const SinkPath *> Arriving = {};
  /// The most steps that one chain of those calls has taken to leave them.
  uint64_t StepsBelow = 0;
  /// The key of a field to follow to its writers, and on through all their
  /// callers. Any other is only noted.
  llvm::StringRef Field = {};
  /// Whether other queries have found an origin already.
  bool HasOrigin = false;
};

/// A path that has come to nothing.
struct DeadEnd {
  enum Cause : uint8_t { Impossible, NoFault, UnparsedCaller, UnseenCaller };
  Cause Why;
  SinkPath Path;
  const Summary *Of; ///< Its first function's.
};

struct QueryResult {
  std::vector<DeadEnd> DeadEnds; ///< If the context explains.
  /// The paths that callers outside the component may take further.
  std::vector<SinkPath *> Open;
  /// The keys of the fields whose writers can leave a faulty value.
  std::set<std::string> Fields;
  uint64_t Steps = 0;
  std::set<Cutoff> Cutoffs;
};

class Substitution;

class Search {
public:
  using Predicate = std::function<bool(const Function &)>;

  /// \p IsEntry tells the functions that are also called from outside. Paths
  /// are kept in \p Paths.
  Search(AnalysisContext &Ctx, const Solver &Solve,
         llvm::ArrayRef<const Function *> Within, Predicate IsEntry,
         std::deque<SinkPath> &Paths);
  ~Search();

  /// Call for each query before the first search(): a function is executed
  /// only as far as one of them needs.
  void expect(const SinkQuery &Wanted);
  /// Hands \p Checker the paths, shortest first, until each origin has shown a
  /// fault. What it spends on the solver counts against the budget.
  QueryResult search(const SinkQuery &Wanted, PathChecker &Checker);

  /// What the results depend on, besides the component and all that it calls.
  llvm::SetVector<const Function *> FunctionsRead;
  std::set<std::string> FieldsRead;
  /// Spent on executing functions, which has a budget of its own.
  uint64_t ExecutedSteps = 0;

private:
  struct QueryState;

  [[nodiscard]] uint64_t spent() const {
    return Steps + Solve.spent() + Ctx.T.spent();
  }
  /// Notes the cutoff in \p In, if so.
  bool isOverBudget(QueryState &Run, const Function &In) const;
  const Summary &summary(const Function &F, bool ToTheEnd);
  SinkPath *offer(QueryState &Run, SinkPath Path, const Summary &Of);
  /// Whether there is room for \p Path, which may be merged to make some.
  bool makeRoom(QueryState &Run, SinkPath &Path);
  void noteDeadEnd(QueryState &Run, DeadEnd::Cause Why, const SinkPath &Path);
  void visit(QueryState &Run, SinkPath &Path);
  void conclude(QueryState &Run, const SinkPath &Path);
  void queueCallers(QueryState &Run, const SinkPath &Path);
  void liftToCaller(QueryState &Run, const SinkPath &Path,
                    const Function &Caller);

  // In SearchFields.cpp.
  void liftToWriters(QueryState &Run, const SinkPath &Path);
  void forEachWriter(QueryState &Run, const SinkPath &Path, Term Field,
                     llvm::function_ref<void(SinkPath, const Summary &)> Visit);
  bool mattersByItself(QueryState &Run, const SinkPath &Written);

  AnalysisContext &Ctx;
  const SearchLog Log{Ctx.Log, Ctx.Code, Ctx.T};
  const Solver &Solve;
  llvm::SetVector<const Function *> Within;
  Predicate IsEntry;
  std::deque<SinkPath> &Paths;
  llvm::DenseSet<const Call *> SinkCalls;
  llvm::DenseSet<const Function *> LeadsToSink;
  llvm::DenseMap<std::pair<const Function *, Value>, std::unique_ptr<Summary>>
      Summaries;
  llvm::DenseMap<const Function *, Value> LastRelevant;
  /// Paths to different sinks have much in common.
  llvm::DenseMap<const Site *, std::unique_ptr<Substitution>> Substitutions;
  uint64_t Steps = 0;
};

} // namespace backend_tidy::flow
