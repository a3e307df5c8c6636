// Follows a suspected fault from a sink back through its callers.
#pragma once

#include "checks/flow/Fields.h"
#include "checks/flow/Machine.h"
#include "checks/flow/Solver.h"

namespace backend_tidy::flow {

/// One way to reach a sink, in terms of the inputs of its first function.
struct Trail {
  const Function *In;
  /// The call that leads on, or null where In leaves a value in a field that
  /// the rest of the trail reads.
  const Call *Leaves;
  const Trail *Rest; ///< Null at the sink.
  Term Condition;
  llvm::SmallVector<Term, 4> Values; ///< What the rule observes at the sink.
  llvm::SmallVector<Read, 2> Reads = {};
  /// The part of the trail where Values stopped depending on callers, if any.
  const Trail *Settled = nullptr;
  /// With no call, the field in question.
  Term Field = nullptr;

  /// The part of the trail that begins where the faulty value starts.
  [[nodiscard]] const Trail &origin() const {
    return Settled ? *Settled : *this;
  }
  [[nodiscard]] const Location &where() const {
    return Leaves ? Leaves->Where : In->Where;
  }
};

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
};

struct Sink {
  const Function *In;
  const Call *Made;
};

class Search {
public:
  using Predicate = std::function<bool(const Function &)>;

  /// \p IsEntry tells the functions that are also called from outside.
  Search(World &W, llvm::ArrayRef<Sink> Sinks, Predicate IsEntry);

  /// Hands \p Suspect the trails to \p From, shortest first, until each origin
  /// has shown a fault. What it spends on \p Solve counts against the budget.
  /// Returns false if a budget cut the search short.
  bool trace(const Sink &From, Suspicion &Suspect, const Solver &Solve);

private:
  struct Tracing;

  const Summary &summary(const Function &F, bool ToTheEnd = false);
  void offer(Tracing &Run, Trail Way, const Summary &Of);
  bool isExhausted(Tracing &Run, const Function &F);
  void visit(Tracing &Run, const Trail &Way);
  void conclude(Tracing &Run, const Trail &Way);
  void liftToCallers(Tracing &Run, const Trail &Way);
  void liftToWriters(Tracing &Run, const Trail &Way);

  World &W;
  Predicate IsEntry;
  llvm::DenseSet<const Call *> SinkCalls;
  llvm::DenseSet<const Function *> LeadsToSink;
  llvm::DenseMap<std::pair<const Function *, Value>, std::unique_ptr<Summary>>
      Summaries;
  llvm::DenseMap<const Function *, Value> LastRelevant;
};

} // namespace backend_tidy::flow
