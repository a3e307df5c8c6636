// Turns a build's command into one that Clang takes.
#pragma once

#include "clang/Tooling/CompilationDatabase.h"

namespace backend_tidy {

/// The same entries without launchers such as ccache, and with the header in
/// the place of a precompiled one. A relative folder starts at \p Folder.
std::unique_ptr<clang::tooling::CompilationDatabase>
normalize(const clang::tooling::CompilationDatabase &Listed,
          llvm::StringRef Folder);

/// The words of a line that should hold one flag, but may hold several.
std::vector<std::string> splitFlags(llvm::StringRef Line,
                                    llvm::StringRef Folder);

/// With nvcc's flags in Clang's words.
std::vector<std::string>
commandForClang(const clang::tooling::CompileCommand &Entry);

/// The year of the last C++ standard that \p Flags name, from 14 to 23; else 0.
unsigned standardOf(llvm::ArrayRef<std::string> Flags);

/// The macros that one command sets or clears, and the other does not alike.
std::vector<std::string> differingMacros(llvm::ArrayRef<std::string> First,
                                         llvm::ArrayRef<std::string> Second);

} // namespace backend_tidy
