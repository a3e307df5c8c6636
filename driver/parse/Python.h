// Finds a project's Python files, and runs checks/rules/python/ on them.
#pragma once

#include "checks/rules/Finding.h"
#include "driver/config/Configuration.h"

namespace backend_tidy {

struct PythonFiles {
  /// Those that name a call of interest to an enabled rule.
  std::vector<std::string> Relevant;
  std::vector<std::string> Others;
  /// Whether there is C or C++ in the same paths.
  bool AreBesideNativeCode = false;

  [[nodiscard]] bool areAllThereIs() const {
    return !AreBesideNativeCode && (!Relevant.empty() || !Others.empty());
  }
};

/// In \p Paths, and among the files \p Changed. All are canonical.
PythonFiles findPython(const Configuration &Config,
                       llvm::ArrayRef<std::string> Paths,
                       llvm::ArrayRef<std::string> Changed);

struct PythonResults {
  std::vector<Finding> Findings;
  std::optional<Incomplete> Failure;
  std::vector<Finding> Suppressed;
};

/// One result for each of \p Files.
std::vector<PythonResults> checkPython(const Configuration &Config,
                                       llvm::ArrayRef<std::string> Files);

} // namespace backend_tidy
