// The base of the rules whose value an empty tensor makes 0.
#pragma once

#include "checks/rules/sizes/Zeros.h"

namespace backend_tidy {

/// Only a tensor's size is evidence here: neither a literal, nor another list.
class EmptyTensorChecker : public ZeroChecker {
public:
  using ZeroChecker::ZeroChecker;

  void prune(flow::SinkPath &Path) final;
  flow::Truth conclude(const flow::SinkPath &Path) final;
  std::string whyHarmless(const flow::SinkPath &Path) final;
  std::vector<Setting> hintsFor(const flow::SinkPath & /*Path*/) final {
    return {};
  }

protected:
  /// What messages call the observed value at \p Index.
  [[nodiscard]] virtual std::string labelOf(size_t Index) const = 0;
  /// What follows from a zero, and what to do about it.
  [[nodiscard]] virtual llvm::StringRef consequence() const = 0;
  /// Says how a run shows the fault.
  virtual void finish(Trigger &Planned) const = 0;
};

} // namespace backend_tidy
