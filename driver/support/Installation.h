// Finds the files that come with this program, wherever it has been moved.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace backend_tidy {

std::string ownProgram();
/// \p Path counts from the folder that holds `bin/`, which may be a build's.
std::string installedPath(llvm::StringRef Path = "");
/// \p Path counts from the prefix of the LLVM that this program runs on.
std::string llvmPath(llvm::StringRef Path = "");
/// It holds Clang's own headers.
std::string clangResourceFolder();
/// The headers of `c++`, `libc`, `python` or `vulkan` that a package brings for
/// machines without them; empty in any other installation.
std::string spareHeaders(llvm::StringRef Library);

} // namespace backend_tidy
