// Tells by names which files hold code, and which folders are not the
// project's.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace backend_tidy {

/// Marks a folder that `verify --keep` has written, which is not project code.
inline constexpr llvm::StringLiteral ReproducerMarker = ".reproducer";

/// C or C++.
bool isSource(llvm::StringRef Path);
/// CUDA or HIP.
bool isGpuSource(llvm::StringRef Path);
/// CUDA, HIP or Objective-C, which Clang reads where their SDK is installed.
bool isDialect(llvm::StringRef Path);
bool isHeader(llvm::StringRef Path);
bool isPython(llvm::StringRef Path);
/// A compute shader by its name alone. The configuration may name others.
bool isShader(llvm::StringRef Path);
bool isSpirv(llvm::StringRef Path);
/// What Clang reads.
inline bool isNativeCode(llvm::StringRef Path) {
  return isSource(Path) || isDialect(Path) || isHeader(Path);
}
inline bool isCode(llvm::StringRef Path) {
  return isNativeCode(Path) || isPython(Path) || isShader(Path);
}

/// Code, or another kind of text that a build reads, such as a shader.
bool isBuildInput(llvm::StringRef Path);

/// A hidden folder, a build folder, or installed packages.
bool isForeignFolder(llvm::StringRef Path);
/// Leaves out foreign folders and hidden files. Visits folders too, and links
/// without following them.
void forEachFileIn(llvm::StringRef Path,
                   llvm::function_ref<void(const std::string &)> Visit);

} // namespace backend_tidy
