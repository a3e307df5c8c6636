// The tables in configs/, the rules' pages and their Python code, compiled in.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace backend_tidy {

struct EmbeddedFile {
  llvm::StringLiteral Path; ///< From the root of the source tree.
  llvm::StringLiteral Text;
};

llvm::ArrayRef<EmbeddedFile> embeddedFiles();

inline llvm::StringRef embeddedText(llvm::StringRef Path) {
  for (const EmbeddedFile &File : embeddedFiles())
    if (File.Path == Path)
      return File.Text;
  return "";
}

} // namespace backend_tidy
