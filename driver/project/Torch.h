// Finds an installed PyTorch, and the flags that its extensions are built with.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace backend_tidy {

/// As `compile: torch` names the one that this machine has.
inline constexpr const char *InstalledTorch = "installed";

struct TorchInstallation {
  std::string Version; ///< Empty if its headers do not say.
  /// Include folders. The last two are empty if there is none.
  std::string Headers, PythonHeaders, PybindHeaders;
  /// The year of the oldest C++ that it takes, such as 17.
  unsigned Standard = 17;
  std::vector<std::string> Defines;
  /// conda leaves the headers of PyTorch's own dependencies in the package.
  std::string MoreHeaders;

  [[nodiscard]] std::vector<std::string> flags() const;
};

/// \p Setting is InstalledTorch, or a folder that counts from \p Root. Neither
/// PyTorch nor any other package is imported.
llvm::Expected<TorchInstallation> findTorch(llvm::StringRef Setting,
                                            llvm::StringRef Root);

} // namespace backend_tidy
