// Finds a project's compute shaders, and the variants that it configures.
#pragma once

#include "driver/config/Configuration.h"

namespace backend_tidy {

struct ShaderFile {
  std::string Path;
  /// Null for one that is compiled as it is.
  const KernelVariant *Variant = nullptr;
};

/// Those that 'kernels' names, wherever they are, and each other `.comp` in the
/// canonical \p Paths or among \p Changed. There are none if no rule wants any.
std::vector<ShaderFile> findShaders(const Configuration &Config,
                                    llvm::ArrayRef<std::string> Paths,
                                    llvm::ArrayRef<std::string> Changed);

} // namespace backend_tidy
