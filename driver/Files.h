// Reads and writes whole files.
#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

namespace backend_tidy {

/// Nothing if it cannot be read.
inline std::optional<std::string> readFile(const llvm::Twine &Path) {
  const auto Read = llvm::MemoryBuffer::getFile(Path);
  return Read ? std::optional((*Read)->getBuffer().str()) : std::nullopt;
}

/// Replaces the file in one step, or not at all.
inline llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text) {
  return llvm::writeToOutput(Path, [&](llvm::raw_ostream &Out) {
    Out << Text;
    return llvm::Error::success();
  });
}

} // namespace backend_tidy
