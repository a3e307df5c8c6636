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

/// A call of a function with the name of a kernel.
struct KernelCall {
  std::string Name;
  /// A letter for each argument, as checks/rules/python/wrappers.py explains.
  std::string Arguments;
  /// What it is called on is named like an extension module.
  bool IsNative;
  bool SetsDevice;
};

struct KernelCalls {
  std::vector<KernelCall> Calls;
  /// The names that Python functions have too.
  std::vector<std::string> Defined;
};

/// One result for each of \p Files, or none if Python cannot be run.
std::vector<KernelCalls> findKernelCalls(const Configuration &Config,
                                         llvm::ArrayRef<std::string> Files,
                                         llvm::ArrayRef<std::string> Kernels);

/// One result for each of \p Files.
std::vector<PythonResults> checkPython(const Configuration &Config,
                                       llvm::ArrayRef<std::string> Files);

} // namespace backend_tidy
