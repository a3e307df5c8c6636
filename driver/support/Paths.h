// File paths: making them comparable, and showing them.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace backend_tidy {

/// Absolute, with links resolved as far as it exists.
std::string canonicalPath(llvm::StringRef Path, llvm::StringRef Base = "");
std::string joinPath(llvm::StringRef Folder, llvm::StringRef Name);
/// With links as they are.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Base);
/// Both must be canonical. A file is inside itself.
bool isInside(llvm::StringRef Path, llvm::StringRef Folder);
/// Both must be canonical.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Folder);
/// A canonical path, relative to the working directory.
std::string displayPath(llvm::StringRef Path);
/// The nearest of \p Start and its parents that \p Accept takes; else empty.
std::string findUpwards(llvm::StringRef Start,
                        llvm::function_ref<bool(llvm::StringRef)> Accept);
/// The root of the git repository that \p Start is in; else empty.
std::string findRepository(llvm::StringRef Start);

} // namespace backend_tidy
