// The `init` command, which writes a project's first settings.
#pragma once

#include "llvm/Support/Error.h"

namespace backend_tidy {

struct InitOptions {
  std::string BuildFolder;
  std::string CacheFolder;
  unsigned Jobs = 0; ///< 0 for one per core.
  /// Sets up the project's CI instead.
  bool WritesGates = false;
};

/// For the project around the working directory. It overwrites nothing that the
/// user has written.
llvm::Error initProject(const InitOptions &Options);

} // namespace backend_tidy
