// Follows a suspected fault from a sink back through its callers.
#pragma once

#include "checks/flow/Cut.h"
#include "checks/flow/Machine.h"
#include "checks/flow/Solver.h"
#include "checks/flow/Trail.h"

#include "llvm/ADT/SetVector.h"

#include <deque>
#include <set>

namespace backend_tidy::flow {

/// A rule's view of one sink.
class Suspicion {
public:
  virtual ~Suspicion() = default;

  /// The values at the sink that the rule is concerned with.
  virtual llvm::SmallVector<Term, 4> observe(const Site &AtSink) = 0;
  /// Whether some caller of the trail's function could still cause the fault.
  virtual bool isPossible(const Trail &Way) = 0;
  /// Judges a trail that no caller can change any more, and keeps the fault if
  /// there is one.
  virtual Truth conclude(const Trail &Way) = 0;
  /// As conclude(), but keeps nothing.
  virtual Truth judge(const Trail &Way) = 0;
};

/// What is asked about one sink, in one component of the call graph.
struct Pursuit {
  Sink From;
  /// The trails that start in functions which the component calls.
  std::vector<const Trail *> Arriving = {};
  /// The most steps that one chain of those calls has taken to leave them.
  uint64_t StepsBelow = 0;
  /// The key of a field to follow to its writers, and on through all their
  /// callers. Any other is only noted.
  llvm::StringRef Field = {};
};

/// A trail that has come to nothing.
struct DeadEnd {
  enum Cause : uint8_t { Impossible, NoFault, UnparsedCaller, UnseenCaller };
  Cause Why;
  Trail Way;
  const Summary *Of; ///< Its first function's.
};

struct Traced {
  std::vector<DeadEnd> DeadEnds; ///< If the world explains.
  /// The trails that callers outside the component may take further.
  std::vector<Trail *> Open;
  /// The keys of the fields whose writers can leave a faulty value.
  std::set<std::string> Fields;
  uint64_t Steps = 0;
  std::set<Cut> Cuts;
};

class Lifting;

class Search {
public:
  using Predicate = std::function<bool(const Function &)>;

  /// \p IsEntry tells the functions that are also called from outside. Trails
  /// are kept in \p Trails.
  Search(World &W, const Solver &Solve, llvm::ArrayRef<const Function *> Within,
         Predicate IsEntry, std::deque<Trail> &Trails);
  ~Search();

  /// Call for each pursuit before the first trace(): a function is executed
  /// only as far as one of them needs.
  void expect(const Pursuit &Wanted);
  /// Hands \p Suspect the trails, shortest first, until each origin has shown a
  /// fault. What it spends on the solver counts against the budget.
  Traced trace(const Pursuit &Wanted, Suspicion &Suspect);

  /// What the results depend on, besides the component and all that it calls.
  llvm::SetVector<const Function *> FunctionsRead;
  std::set<std::string> FieldsRead;

private:
  struct Tracing;

  [[nodiscard]] uint64_t spent() const {
    return Steps + Solve.spent() + W.T.spent();
  }
  /// Notes the cut in \p In, if so.
  bool isOverBudget(Tracing &Run, const Function &In) const;
  const Summary &summary(const Function &F, bool ToTheEnd);
  Trail *offer(Tracing &Run, Trail Way, const Summary &Of);
  /// Whether there is room for \p Way, which may be merged to make some.
  bool makeRoom(Tracing &Run, Trail &Way);
  void noteDeadEnd(Tracing &Run, DeadEnd::Cause Why, const Trail &Way);
  void visit(Tracing &Run, Trail &Way);
  void conclude(Tracing &Run, const Trail &Way);
  void queueCallers(Tracing &Run, const Trail &Way);
  void liftToCaller(Tracing &Run, const Trail &Way, const Function &Caller);

  // In SearchFields.cpp.
  void liftToWriters(Tracing &Run, const Trail &Way);
  void forEachWriter(Tracing &Run, const Trail &Way, Term Field,
                     llvm::function_ref<void(Trail, const Summary &)> Visit);
  bool mattersByItself(Tracing &Run, const Trail &Written);

  World &W;
  const Solver &Solve;
  llvm::SetVector<const Function *> Within;
  Predicate IsEntry;
  std::deque<Trail> &Trails;
  llvm::DenseSet<const Call *> SinkCalls;
  llvm::DenseSet<const Function *> LeadsToSink;
  llvm::DenseMap<std::pair<const Function *, Value>, std::unique_ptr<Summary>>
      Summaries;
  llvm::DenseMap<const Function *, Value> LastRelevant;
  /// Trails to different sinks have much in common.
  llvm::DenseMap<const Site *, std::unique_ptr<Lifting>> Liftings;
  uint64_t Steps = 0;
};

} // namespace backend_tidy::flow
