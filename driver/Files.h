// Reads and writes whole files.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

namespace backend_tidy {

/// Nothing if it cannot be read.
std::optional<std::string> readFile(const llvm::Twine &Path);

/// Replaces the file in one step, or not at all.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text,
                      std::optional<llvm::sys::fs::perms> Permissions = {});

} // namespace backend_tidy
