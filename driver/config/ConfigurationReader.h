// Reads the YAML form of a configuration. No exception of yaml-cpp's gets past
// it.
#pragma once

#include "driver/config/Configuration.h"

namespace backend_tidy {

/// Adds what \p Text says to \p Into. \p Path is for messages.
llvm::Error readConfiguration(llvm::StringRef Path, llvm::StringRef Text,
                              Configuration &Into);

} // namespace backend_tidy
