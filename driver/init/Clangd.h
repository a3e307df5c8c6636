// Writes the settings with which the editor shows findings.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace backend_tidy::init {

/// The editor takes its flags from \p Database, or else from \p Flags. A
/// `.clangd` that is there is kept, and what it lacks is printed.
llvm::Error setUpClangd(llvm::StringRef Root, llvm::StringRef Database,
                        llvm::ArrayRef<std::string> Flags = {},
                        bool LacksCuda = false);

} // namespace backend_tidy::init
