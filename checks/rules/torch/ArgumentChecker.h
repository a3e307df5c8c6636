// Follows the tensor at a sink back to the argument of a kernel that it is.
#pragma once

#include "checks/rules/QueryContext.h"

namespace backend_tidy {

/// It observes one field of the tensor, such as model::key::Memory. The tensor
/// counts as each argument whose own field that can be.
class ArgumentChecker : public SinkChecker {
public:
  /// The tensors are the sink's arguments at \p Positions.
  ArgumentChecker(QueryContext &Context, llvm::StringRef Key,
                  llvm::ArrayRef<unsigned> Positions)
      : Context(Context), T(Context.Ctx.T), Key(Key), Positions(Positions) {}

  llvm::SmallVector<flow::Term, 4> observe(const flow::Site &AtSink) override;
  llvm::SmallVector<flow::Term>
  inputsOf(const flow::SinkPath & /*Path*/) final {
    return {};
  }
  void prune(flow::SinkPath &Path) final;
  bool isPossible(const flow::SinkPath &Path) final;
  flow::Truth conclude(const flow::SinkPath &Path) final;
  std::string whyHarmless(const flow::SinkPath &Path) override;

protected:
  /// A tensor that the first function of a path is given.
  struct Argument {
    unsigned Index;
    flow::Term Tensor;
    /// When the path is taken, and the sink has this tensor.
    flow::Term Reaches;
    std::string Name;
  };

  /// Adds an origin if it returns Truth::Yes.
  virtual flow::Truth check(const flow::SinkPath &Path,
                            const Argument &Given) = 0;

  /// When \p Given is not contiguous. No tensor in \p Condition is then empty.
  [[nodiscard]] flow::Term isStrided(const Argument &Given,
                                     flow::Term Condition) const;
  /// Adds an origin if \p Goal can hold, with a trigger whose subject is \p
  /// Given.
  flow::Truth report(const flow::SinkPath &Path, const Argument &Given,
                     flow::Term Goal, Symptom Shows, const llvm::Twine &Message,
                     const llvm::Twine &Input);

  /// Returns \p Reported, which is report()'s answer. The new origin is dropped
  /// later if the project's Python makes \p Given dense.
  flow::Truth unlessWrapped(const flow::SinkPath &Path, const Argument &Given,
                            flow::Truth Reported);

  QueryContext &Context;
  flow::Terms &T;
  /// Why the last path that check() has turned down shows no fault.
  std::string Silence;

private:
  [[nodiscard]] Plan planFor(const flow::SinkPath &Path, flow::Term Goal,
                             flow::Assignment Found) const;

  llvm::StringRef Key;
  llvm::SmallVector<unsigned, 1> Positions;
};

} // namespace backend_tidy
