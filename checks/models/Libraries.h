// Chooses the model of each library call, and tells lowering what is a library.
#pragma once

#include "checks/engine/Library.h"
#include "checks/frontend/Lowering.h"
#include "checks/models/Settings.h"
#include "checks/models/Torch.h"

namespace backend_tidy::model {

/// The workgroups on one axis of a dispatch that every Vulkan device allows.
inline constexpr int64_t GuaranteedGroups = 65'535;

class LibraryNames final : public flow::LibraryInfo {
public:
  explicit LibraryNames(const Settings &Configured) : Configured(Configured) {}

  [[nodiscard]] bool isModelled(llvm::StringRef Name) const override;
  [[nodiscard]] bool isLibrary(llvm::StringRef Name) const override;
  [[nodiscard]] bool constructs(llvm::StringRef Name) const override;
  [[nodiscard]] bool exports(llvm::StringRef Name) const override;
  [[nodiscard]] bool isSourceField(llvm::StringRef Name) const override;
  [[nodiscard]] bool isSink(llvm::StringRef Name) const override;
  [[nodiscard]] bool isDeviceGuard(llvm::StringRef Name) const override;
  [[nodiscard]] bool isDeviceLimit(llvm::StringRef Name) const override;
  [[nodiscard]] int64_t leastDeviceLimit() const override {
    return GuaranteedGroups;
  }
  [[nodiscard]] bool hasGuards() const override;
  [[nodiscard]] bool isGuardMacro(llvm::StringRef Name) const override;

private:
  const Settings &Configured;
};

class Libraries final : public flow::Library {
public:
  Libraries(const Settings &Configured, const TorchFacts &Torch)
      : Configured(Configured), Torch(Torch) {}

  [[nodiscard]] flow::Model find(const flow::Signature &Callee,
                                 bool HasBody) const override;
  [[nodiscard]] bool
  replacesObject(const flow::Signature &Callee) const override;

private:
  const Settings &Configured;
  const TorchFacts &Torch;
};

/// What a size rule takes as given: where \p Condition applies a test of
/// `emptiness-tests` to an object and to one that it points to, the second is
/// empty only if the first is. So a test of a graph's node guards its operands.
flow::Term emptinessSpreads(flow::Terms &T, flow::Term Condition);
/// \p Value, where each such test agrees with the size that a source gives. A
/// join of branches may have made that a test of its own.
flow::Term withEmptinessTied(flow::Terms &T, flow::Term Value);

} // namespace backend_tidy::model
