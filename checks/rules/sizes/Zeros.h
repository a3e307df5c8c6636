// What the rules about zeros share: their search, and how a zero is told.
#pragma once

#include "checks/engine/ZeroFinder.h"
#include "checks/rules/QueryContext.h"

namespace backend_tidy {

/// The base of a rule whose values must not be 0. It leaves observe() and
/// conclude() to the rule.
class ZeroChecker : public SinkChecker {
public:
  /// The last \p Others of the observed values are none of those.
  explicit ZeroChecker(QueryContext &Context, size_t Others = 0);

  llvm::SmallVector<flow::Term> inputsOf(const flow::SinkPath &Path) final;
  void focus(flow::SinkPath &Path, flow::Term Field) final;
  void prune(flow::SinkPath &Path) override;
  std::vector<llvm::SmallVector<flow::Term, 4>>
  causesOf(const flow::SinkPath &Path, flow::Detail Level) final;
  bool isPossible(const flow::SinkPath &Path) override;
  std::string whyHarmless(const flow::SinkPath &Path) override;
  /// The settings that would make a source of an unknown operand.
  std::vector<Setting> hintsFor(const flow::SinkPath &Path) override;

protected:
  [[nodiscard]] llvm::ArrayRef<flow::Term>
  sizesIn(const flow::SinkPath &Path) const {
    return llvm::ArrayRef(Path.Values).drop_back(Others);
  }

  QueryContext &Context;
  flow::Terms &T;
  flow::ZeroFinder Zeros;

private:
  size_t Others;
};

/// \p Skipped is what the user should leave out, such as "the allocation".
std::string messageForZero(const model::Requirement &Need, flow::Term Value,
                           llvm::StringRef Skipped);

/// With a trigger for `verify`, whose layer sees only the calls that are in
/// configs/vulkan.yaml.
Origin originOfZero(QueryContext &Context, const flow::SinkPath &Path,
                    const model::Requirement &Need, flow::Term Value,
                    const flow::ZeroAnswer &Found, std::string Message);

} // namespace backend_tidy
