// The project's translation units, and which of them provides what.
#pragma once

#include "checks/Trigger.h"
#include "driver/project/Database.h"
#include "driver/verify/Catalogue.h"

namespace backend_tidy::verify {

struct Unit {
  SourceFile File;
  std::shared_ptr<const Catalogue> Holds;
  bool HasErrors = false;
};

/// Each lookup gives null if there is no such unit.
class Units {
public:
  Units(std::vector<Unit> All, const model::Settings &Configured);

  [[nodiscard]] const Unit *at(llvm::StringRef Path) const;
  /// One in which all of \p Calls can be written.
  [[nodiscard]] const Unit *calling(llvm::ArrayRef<PlannedCall> Calls) const;
  /// Where several executables define \p Symbol, the one nearest \p From.
  [[nodiscard]] const Unit *defining(llvm::StringRef Symbol,
                                     const Unit &From) const;
  /// One that registers a kernel for \p Operator on \p Device.
  [[nodiscard]] const Unit *registering(llvm::StringRef Operator,
                                        llvm::StringRef Device) const;
  [[nodiscard]] const Unit *includingVma() const;
  [[nodiscard]] llvm::ArrayRef<Interception> interceptions() const {
    return Interceptions;
  }

  /// The device or layout of that name in the table.
  [[nodiscard]] const model::TensorKind *kind(llvm::StringRef Name) const;
  const model::Settings &Configured;

private:
  std::vector<Unit> All;
  std::vector<Interception> Interceptions;
};

/// For a template, any instantiation of it.
const Callable *findCallable(const Catalogue &In, const PlannedCall &Wanted);

} // namespace backend_tidy::verify
