// Turns a build's command into one that Clang takes.
#pragma once

#include "clang/Tooling/CompilationDatabase.h"

namespace backend_tidy {

/// Without launchers such as ccache, and with nvcc's flags in Clang's words.
std::vector<std::string>
commandForClang(const clang::tooling::CompileCommand &Entry);

/// The macros that one command sets or clears, and the other does not alike.
std::vector<std::string> differingMacros(llvm::ArrayRef<std::string> First,
                                         llvm::ArrayRef<std::string> Second);

} // namespace backend_tidy
