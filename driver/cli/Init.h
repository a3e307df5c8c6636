// The `init` command, which sets a project up and overwrites nothing.
#pragma once

#include "llvm/Support/Error.h"

namespace backend_tidy {

/// For the project that the working directory is in.
llvm::Error initProject(llvm::StringRef BuildFolder);

} // namespace backend_tidy
