// Gives the project's compiler the empty headers that `stub-includes` names.
#pragma once

#include "driver/verify/Units.h"

namespace backend_tidy::verify {

/// Writes those that \p Including lack into \p Folder.
llvm::Error writeStubs(llvm::StringRef Folder,
                       llvm::ArrayRef<ParsedUnit> Including,
                       const Configuration &Config);

} // namespace backend_tidy::verify
