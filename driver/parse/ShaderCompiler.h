// Gets a compute shader's SPIR-V, with debug lines.
#pragma once

#include "checks/rules/Incomplete.h"
#include "driver/support/Overlay.h"

#include "llvm/ADT/ArrayRef.h"

namespace backend_tidy {

struct CompiledShader {
  std::vector<uint32_t> Code;
  std::optional<Incomplete> Failure;
  /// The files that it includes, and each place where one was looked for.
  std::set<std::string> Included, Consulted;
};

/// A `.spv` is validated, and any other file is compiled as GLSL for Vulkan
/// 1.2. \p Defines are written as `NAME=VALUE`.
CompiledShader compileShader(const std::string &Path,
                             llvm::ArrayRef<std::string> Defines,
                             llvm::ArrayRef<std::string> IncludeFolders,
                             const Overlay &Tree);

/// Builds the compiler's tables, which processes that fork afterwards share.
void prepareShaderCompiler();

} // namespace backend_tidy
