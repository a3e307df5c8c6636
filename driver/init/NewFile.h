// Writes a file into the user's project, and says so.
#pragma once

#include "llvm/Support/Error.h"

namespace backend_tidy::init {

/// Replaces what is there, and makes the folders on the way.
llvm::Error writeOwnFile(llvm::StringRef Path, llvm::StringRef Text);
/// Returns whether it was written.
llvm::Expected<bool> writeIfAbsent(llvm::StringRef Path, llvm::StringRef Text);

} // namespace backend_tidy::init
