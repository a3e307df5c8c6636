// Executes one function symbolically, on all its paths at once.
#pragma once

#include "checks/engine/Library.h"
#include "checks/engine/Summary.h"
#include "checks/ir/Program.h"
#include "checks/symbolic/Provenance.h"

#include <map>

namespace backend_tidy::flow {

/// What the executions of one program share.
struct AnalysisContext {
  AnalysisContext(const Program &Code, const Library &Models,
                  Summaries &Callees, bool Explains, llvm::raw_ostream *Log)
      : Code(Code), Models(Models), Callees(Callees), Explains(Explains),
        Log(Log) {}

  const Program &Code;
  const Library &Models;
  Summaries &Callees;
  /// Whether to note what it takes to say why a sink is silent.
  bool Explains;
  /// Gets each step of the search, if it is set.
  llvm::raw_ostream *Log;
  Terms T;
  Provenance Inputs;
  llvm::DenseMap<const Signature *, std::unique_ptr<Model>> FoundModels;
  llvm::DenseMap<const Function *, std::unique_ptr<Execution>> WholeExecutions;
};

/// States are merged where paths join, so the work grows with the size of the
/// code and not with the number of its paths. A cheap call is executed in
/// place, and any other is applied as a summary.
class SymbolicExecutor {
public:
  /// Executes \p F as far as instruction \p Last, and any loop around that.
  static std::unique_ptr<Execution>
  execute(AnalysisContext &Ctx, const Function &F, Value Last = NoValue);
  /// Executes all of \p F, once in each context.
  static const Execution &whole(AnalysisContext &Ctx, const Function &F);
  /// Executes all of \p F for its summary. It records no sites.
  static std::unique_ptr<Execution> asCallee(AnalysisContext &Ctx,
                                             const Function &F);

private:
  friend class Invocation;

  /// The conditions passed on the way to a point, last first.
  struct PathCondition {
    const PathCondition *Before;
    Term Last;
    Term All;
    unsigned Depth;
    Term Bounded = nullptr; ///< The number that Last compares with a constant.
  };
  struct State {
    const PathCondition *Taken;
    Memory Objects;
  };
  struct Loop {
    Memory OnEntry;
    unsigned FirstStep;
    unsigned Rounds = 0;
    const PathCondition *RoundStart = nullptr;
    Term Test = nullptr;
    bool HasOtherExit = false;
    bool IsEndless = false;
    bool IsLastRound = false;
  };
  struct Frame {
    const Function &F;
    llvm::ArrayRef<Term> Arguments;
    unsigned StepLimit;
    Term Result;
    std::vector<Term> Values;
    std::map<Value, llvm::SmallVector<State, 2>> Waiting = {};
    std::map<Value, Loop> Loops = {};
  };

  SymbolicExecutor(AnalysisContext &Ctx, Execution &Out);

  // Control flow, in SymbolicExecutor.cpp.
  void runOnInputs(const Function &F, Value Last);
  /// Whether the code at hand is that whose calls are recorded.
  [[nodiscard]] bool isOutermost() const {
    return !IsCallee && Stack.size() == 1;
  }
  /// Whether it has come so far that it goes on more coarsely.
  [[nodiscard]] bool isLong() const;
  /// Null if it went past \p StepLimit, and was given up.
  Term run(const Function &F, llvm::ArrayRef<Term> Arguments,
           unsigned StepLimit, Value Last = NoValue);
  Value step(Frame &In, Value At);
  Term compute(Frame &In, const Instruction &I);
  Term operand(Frame &In, Value V);
  Term decide(Term Condition) const;
  void assume(Term Condition);
  void dereference(Term Pointer);
  /// Goes on where \p Condition holds, and returns the state where it does not.
  State split(Term Condition);
  void join(State Other);
  void wait(Frame &In, Value At, State Waiter) const;
  [[nodiscard]] bool isAlive() const { return Now.Taken != nullptr; }

  // Loops, in ExecuteLoops.cpp.
  bool isBelowUnknownBound(Frame &In, Value Test);
  void testLoop(Frame &In, const Instruction &I);
  Value repeatLoop(Frame &In, Value At);
  void widen(const Memory &OnEntry);
  Term widen(Term Before, Term After, size_t &Allowance);

  // Calls, in ExecuteCalls.cpp.
  Term call(Frame &In, const Call &Made);
  Term callDirectly(Invocation &I);
  Term callIndirectly(Invocation &I, Term Address);
  llvm::SmallVector<Term, 8> argumentsFor(const Invocation &I,
                                          const Function &Target);
  /// Calls the first of \p Targets whose test holds, or else unknown code.
  Term enterFirst(const Invocation &I, llvm::ArrayRef<const Function *> Targets,
                  llvm::ArrayRef<Term> Tests);
  Term enter(const Function &Target, const Call &Made,
             llvm::ArrayRef<Term> Arguments);
  /// Null if it was given up, and has left nothing behind.
  Term runInPlace(const Function &Target, llvm::ArrayRef<Term> Arguments,
                  unsigned Allowance);
  Term apply(const Summary &Callee, llvm::ArrayRef<Term> Arguments);
  void forgetGlobals();
  Term callUnknown(const Signature &Callee, llvm::ArrayRef<Term> Arguments,
                   UnknownKind Why, bool MayStop = false);
  bool callModel(Invocation &I, bool HasBody);
  void record(const Call &Made, const Function *Target,
              llvm::ArrayRef<Term> Arguments, bool IsHandover = false);
  void recordHandovers(const Invocation &I);
  /// What `va_arg` gives is not followed, nor what is written through that.
  void forgetVariadic(const Signature &Defined, const Signature &Called,
                      llvm::ArrayRef<Term> Arguments);
  void forget(Term Address, UnknownKind Why, llvm::ArrayRef<Term> Inputs,
              llvm::SmallDenseSet<Term> &Done);
  void forgetPointees(Term Value, UnknownKind Why, llvm::ArrayRef<Term> Inputs,
                      llvm::SmallDenseSet<Term> &Done);
  Term where(Term Condition, Term Otherwise, llvm::function_ref<Term()> Action);

  AnalysisContext &Ctx;
  Terms &T;
  Execution &Out;
  bool IsCallee = false;
  uint64_t TermsSpent = T.spent(); ///< As of the last step.
  llvm::BumpPtrAllocator PathConditions;
  State Now; ///< Its path is null while no execution gets here.
  llvm::SmallVector<Frame *> Stack;
};

} // namespace backend_tidy::flow
