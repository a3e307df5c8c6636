// Follows a suspected fault from a sink back through its callers.
#pragma once

#include "checks/engine/Cutoff.h"
#include "checks/engine/SearchLog.h"
#include "checks/engine/SinkPath.h"
#include "checks/engine/SymbolicExecutor.h"
#include "checks/support/Budget.h"
#include "checks/symbolic/Solver.h"
#include "checks/symbolic/Widening.h"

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
  /// The parts of the values of \p Path whose fields are worth following.
  virtual llvm::SmallVector<Term> inputsOf(const SinkPath &Path) {
    return {Path.Values.begin(), Path.Values.end()};
  }
  /// May simplify the values of \p Path to those parts that \p Field decides.
  virtual void focus(SinkPath & /*Path*/, Term /*Field*/) {}
  /// May simplify what in the values of \p Path can never show the fault.
  virtual void prune(SinkPath & /*Path*/) {}
  /// Simpler values, of which some can show the fault whenever those of \p Path
  /// can. Paths with the same causes are merged when there are many.
  virtual std::vector<llvm::SmallVector<Term, 4>> causesOf(const SinkPath &Path,
                                                           Detail /*Level*/) {
    return {Path.Values};
  }
  /// Whether the values start in the path's function, which is then their
  /// origin. Its callers may still add guards.
  virtual bool isOrigin(const SinkPath &Path);
  /// Whether no caller can add one, for a path that has its origin.
  virtual bool isFinal(const SinkPath &Path);
  /// Whether some caller of the path's function could still cause the fault.
  /// If not, the path is dropped.
  virtual bool isPossible(const SinkPath &Path) = 0;
  /// Whether a path that no caller can change any more shows the fault. With
  /// Truth::Yes, it records the fault too.
  virtual Truth conclude(const SinkPath &Path) = 0;
  /// As conclude(), but records nothing.
  virtual Truth judge(const SinkPath &Path) = 0;
};

/// A path that ends with its values in a field.
struct Reading {
  const SinkPath *Path = nullptr;
  Term Field = nullptr;
  llvm::ArrayRef<const Function *> Writers = {};
  bool HasSetter = false; ///< One of them that is no constructor sets it.
};

/// What is asked about one sink, in one component of the call graph.
struct SinkQuery {
  Sink From = {}; ///< If it stands in the component.
  /// The paths that start in functions which the component calls.
  std::vector<const SinkPath *> Arriving = {};
  /// Fields to follow to those of their writers that are in the component.
  std::vector<Reading> Readings = {};
};

/// A path that has come to nothing.
struct DeadEnd {
  enum Cause : uint8_t { Impossible, NoFault, UnparsedCaller, UnseenCaller };
  Cause Why;
  SinkPath Path;
  const Execution *Of; ///< Its first function's.
};

struct QueryResult {
  std::vector<DeadEnd> DeadEnds; ///< If the context explains.
  /// The paths that callers outside the component may take further.
  std::vector<const SinkPath *> Open;
  std::map<Lead, Reading> Leads;
  /// The keys of the fields that its paths read.
  std::set<std::string> FieldsMet;
  uint64_t Steps = 0;
  std::set<Cutoff> Cutoffs;
};

class Substitution;

class Search {
public:
  using Predicate = std::function<bool(const Function &)>;

  /// \p IsEntry tells the functions that are also called from outside. Paths
  /// are kept in \p Paths.
  Search(AnalysisContext &Ctx, Solver &Solve,
         llvm::ArrayRef<const Function *> Within, Predicate IsEntry,
         std::deque<SinkPath> &Paths);
  ~Search();

  /// Call for each query before the first search(): a function is executed
  /// only as far as one of them needs.
  void expect(const SinkQuery &Wanted);
  /// Hands \p Checker the paths, shortest first, until each origin has shown a
  /// fault. What it spends on the solver counts against the budget.
  QueryResult search(const SinkQuery &Wanted, PathChecker &Checker);

  [[nodiscard]] bool isCalledWithin(const Function &F) const {
    return CallersWithin.contains(&F);
  }

  /// Spent on executing functions, which has a budget of its own.
  uint64_t ExecutedSteps = 0;

private:
  struct QueryState;
  struct Cause {
    llvm::SmallVector<Term, 4> Values;
    Term Guards;
    uint64_t Shape;
  };

  [[nodiscard]] uint64_t spent() const {
    return Steps + Solve.spent() + Ctx.T.spent();
  }
  /// Notes the cutoff in \p In, if so.
  bool isOverBudget(QueryState &Run, const Function &In) const;
  const Execution &execution(const Function &F, bool ToTheEnd);
  void noteDeadEnd(QueryState &Run, DeadEnd::Cause Why, const SinkPath &Path);
  void visit(QueryState &Run, SinkPath &Path);
  void conclude(QueryState &Run, SinkPath &Path);
  void start(QueryState &Run, const Sink &From);
  void queueCallers(QueryState &Run, const SinkPath &Path);
  void liftToCaller(QueryState &Run, const SinkPath &Path,
                    const Function &Caller);

  // In SearchPaths.cpp.
  /// The paths that stand for \p Path from here on: mostly itself, or none.
  /// Its condition is yet to be joined by that of its rest, through \p Restate.
  llvm::SmallVector<SinkPath *, 1>
  offer(QueryState &Run, SinkPath Path, const Execution &Of,
        llvm::function_ref<Term(Term)> Restate);
  std::vector<Cause> causesOf(QueryState &Run, const SinkPath &Path,
                              Detail Level);
  /// \p Path if it has a new cause, or if there is room. Otherwise a merged
  /// path for each of its causes that has none yet.
  llvm::SmallVector<SinkPath, 1> makeRoom(QueryState &Run, SinkPath Path);
  void widen(QueryState &Run, SinkPath &Path);
  /// The paths that stand for \p Path at the calls of its function. Many
  /// overrides of one method ask much the same of its arguments.
  llvm::SmallVector<const SinkPath *, 1> throughSlot(QueryState &Run,
                                                     const SinkPath &Path);

  // In SearchFields.cpp.
  void trustPassedFields(SinkPath &Path);
  void noteLeads(QueryState &Run, const SinkPath &Path);
  void noteLeads(QueryState &Run, const SinkPath &Path,
                 llvm::ArrayRef<Term> Fields);
  void noteLead(QueryState &Run, const SinkPath &Path, Term Field);
  /// Leaves the fields of far objects to their writers. Returns whether the
  /// callers still have anything to decide.
  bool leaveFarFields(QueryState &Run, SinkPath &Path);
  /// Makes variables of the values unknown, sources aside. Returns whether any.
  bool forget(SinkPath &Path, llvm::function_ref<bool(Term)> IsForgotten);
  /// Leaves the fields of the path's own object to their writers. Null if the
  /// callers have nothing else to decide.
  const SinkPath *withUnknownObject(QueryState &Run, const SinkPath &Path);
  void liftToWriter(QueryState &Run, const Reading &Read,
                    const Function &Writer);
  bool mattersByItself(QueryState &Run, const SinkPath &Written);

  AnalysisContext &Ctx;
  const SearchLog Log{Ctx.Log, Ctx.Code, Ctx.T};
  Solver &Solve;
  Widening Widen{Ctx.T, Ctx.Inputs, budget::MaxObservedTerms};
  llvm::SetVector<const Function *> Within;
  llvm::DenseMap<const Function *, llvm::SmallSetVector<const Function *, 2>>
      CallersWithin;
  Predicate IsEntry;
  std::deque<SinkPath> &Paths;
  llvm::DenseSet<const Call *> SinkCalls;
  llvm::DenseSet<const Function *> LeadsToSink;
  llvm::DenseMap<std::pair<const Function *, Value>, std::unique_ptr<Execution>>
      Executions;
  llvm::DenseMap<const Function *, Value> LastRelevant;
  /// Paths to different sinks have much in common.
  llvm::DenseMap<const Site *, std::unique_ptr<Substitution>> Substitutions;
  uint64_t Steps = 0;
};

} // namespace backend_tidy::flow
