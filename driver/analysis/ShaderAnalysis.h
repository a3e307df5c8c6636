// Compiles and checks a project's compute shaders.
#pragma once

#include "driver/facts/FactCache.h"
#include "driver/facts/ShaderResults.h"
#include "driver/project/Shaders.h"

namespace backend_tidy {

/// One result for each of \p Files.
std::vector<ShaderResults> checkShaders(llvm::ArrayRef<ShaderFile> Files,
                                        const Configuration &Config,
                                        FactCache &Kept, unsigned Jobs);

} // namespace backend_tidy
