// One way to reach a sink, and how it passes from one context to another.
#pragma once

#include "checks/engine/Execution.h"

namespace backend_tidy::flow {

struct Sink {
  const Function *In;
  const Call *Made;
};

/// How much a merged path keeps of a value: the arithmetic of one of its arms
/// and factors, or only one of its operands.
enum class Detail : uint8_t { Arithmetic, Operands };

/// Its terms are over the inputs of its first function. Those of its rest may
/// belong to a context that has ended.
struct SinkPath {
  const Function *In;
  /// The call that leads on, or null where In leaves a value in a field that
  /// the rest of the path reads.
  const Call *NextCall;
  const SinkPath *Rest; ///< Null at the sink.
  Term Condition;
  llvm::SmallVector<Term, 4> Values; ///< What the rule observes at the sink.
  llvm::SmallVector<Read, 2> Reads = {};
  /// As in Site, for each call on the way.
  llvm::SmallVector<Term, 1> LaterRounds = {};
  /// The part of the path where Values stopped depending on callers, if any.
  const SinkPath *Settled = nullptr;
  /// With no call, the key of the field in question.
  std::string Field = {};
  /// If it stands for paths that were too many to keep, the function where
  /// they were merged. It lacks the conditions that told them apart, so a fault
  /// on it is only a suspicion.
  const Function *MergedIn = nullptr;
  /// A literal 0 is no evidence on it. It passes a field that another writer
  /// may set later, guesses which of many overrides a call takes or that a
  /// library gives a null, or has lost too many tests that could rule the
  /// literal out.
  bool DoubtsLiterals = false;
  unsigned Weakenings = 0; ///< The steps at which it has lost such a test.

  /// The part of the path that begins where the faulty value starts.
  [[nodiscard]] const SinkPath &origin() const {
    return Settled ? *Settled : *this;
  }
  [[nodiscard]] const Location &where() const {
    return NextCall ? NextCall->Where : In->Where;
  }
  /// Whether \p F is one of the calls before the first field.
  [[nodiscard]] bool passesThrough(const Function &F) const;
  /// The keys of the fields on the way, the one nearest the sink last.
  [[nodiscard]] llvm::SmallVector<llvm::StringRef> fieldsPassed() const;

  void restate(llvm::function_ref<Term(Term)> Change);
  /// This path, restated, after a step in \p Before that is taken where \p
  /// Reached holds. That is its whole condition so far.
  [[nodiscard]] SinkPath after(const Function &Before, Term Reached,
                               llvm::function_ref<Term(Term)> Change) const;
};

} // namespace backend_tidy::flow
