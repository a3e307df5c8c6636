// Reads and writes whole files.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

namespace backend_tidy {

/// Nothing if it cannot be read.
std::optional<std::string> readFile(const llvm::Twine &Path);

inline constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

/// With line feeds alone for line ends, and no byte order mark.
std::string plainText(llvm::StringRef Text);

/// Replaces the file in one step, or not at all.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text);

/// As writeFile(), for a file of the user's, which keeps its owner, permissions
/// and hard links. Where a new file cannot have those, it is written in place.
llvm::Error rewriteFile(llvm::StringRef Path, llvm::StringRef Text);

} // namespace backend_tidy
