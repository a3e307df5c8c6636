// Decides whether a path shows that a tensor is of a kind that a call cannot
// take.
#pragma once

#include "checks/rules/QueryContext.h"

namespace backend_tidy {

/// That any tensor might be on any device is no evidence. A test on the path
/// is, as are a conversion, a kernel's dispatch key, and a list that excludes
/// some such kinds and forgets others.
class TensorEvidence {
public:
  using Kinds = llvm::SmallVector<const model::TensorKind *, 4>;
  /// Device, layout and has_storage(), indexed by TensorKind::Category.
  using Traits = std::array<flow::Term, 3>;

  struct Verdict {
    /// Empty where has_storage() alone was tested.
    TensorEvidence::Kinds Kinds;
    /// What the list excludes, if that is the evidence.
    TensorEvidence::Kinds Excluded = {};
  };

  /// One way in which a verdict holds.
  struct Example {
    const model::TensorKind *Kind = nullptr; ///< Null with has_storage() alone.
    flow::Term Condition = nullptr;
    flow::Assignment Values = flow::Assignment();
  };

  /// For SinkChecker::whyHarmless().
  static constexpr const char *Absent =
      "no evidence: no test, conversion or registration here shows a device or "
      "layout that this call fails for";

  using Predicate = std::function<bool(const model::TensorKind &)>;

  /// \p IsListed tells the kinds whose exclusion shows what a list is for.
  TensorEvidence(QueryContext &Context, Predicate IsUnfit, Predicate IsListed)
      : Context(Context), T(Context.Ctx.T), IsUnfit(std::move(IsUnfit)),
        IsListed(std::move(IsListed)) {}

  static Traits observe(flow::Terms &T, flow::Term Tensor);

  bool isPossible(flow::Term Condition, const Traits &Tensor);
  /// Judges a path that starts in \p Start.
  std::optional<Verdict> find(const flow::Function &Start, flow::Term Condition,
                              const Traits &Tensor);
  /// Whether a tensor of an unfit \p Kind can take the path, with or without
  /// evidence.
  bool reaches(flow::Term Condition, const model::TensorKind &Kind,
               const Traits &Tensor);
  /// For the last verdict of find(), of the kind with the least storage.
  [[nodiscard]] const Example &example() const { return Best; }
  /// Whether a budget left a question open since the last call.
  bool takeUndecided() { return std::exchange(IsUndecided, false); }

private:
  std::optional<Verdict> findOnPath(flow::Term Condition, const Traits &Tensor);
  std::optional<Verdict> findInKernel(const flow::Function &Start,
                                      const model::Kernel &Registered,
                                      flow::Term Condition,
                                      const Traits &Tensor);
  Kinds suspects(flow::Term Condition, const Traits &Tensor,
                 model::TensorKind::Category Axis);
  void findOnAxis(flow::Term Condition, const Traits &Tensor,
                  model::TensorKind::Category Axis, Kinds &Found);
  std::optional<Verdict> findList(flow::Term Condition, const Traits &Tensor);

  /// Null for a kind that the project's PyTorch does not have.
  flow::Term isOf(const model::TensorKind &Kind, const Traits &Tensor);
  bool holds(flow::Term Condition, const Traits &Tensor,
             const model::TensorKind *Kind = nullptr);
  bool mayHold(flow::Term Condition);

  QueryContext &Context;
  flow::Terms &T;
  Predicate IsUnfit;
  Predicate IsListed;
  Example Best;
  bool IsUndecided = false;
};

/// "A, B and C", where \p Last is "and".
std::string listOf(llvm::ArrayRef<const model::TensorKind *> Kinds,
                   llvm::StringRef Last);

} // namespace backend_tidy
