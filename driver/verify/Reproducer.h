// Leaves a witness for the user to read, run and keep.
#pragma once

#include "driver/verify/Builder.h"

namespace backend_tidy::verify {

/// Writes \p One and a script that builds and runs it as \p Recipe was, into a
/// folder of the finding's own under \p Folder. Returns the script's path.
llvm::Expected<std::string>
keepReproducer(llvm::StringRef Folder, const Witness &One,
               const Executable &Recipe, llvm::ArrayRef<Interception> Wrapped);

/// Likewise for a finding in Python. \p Command is given the \p Request's path.
llvm::Expected<std::string> keepReproducer(llvm::StringRef Folder,
                                           const Finding &Found,
                                           const Words &Command,
                                           llvm::StringRef Request);

/// Likewise for the shader of \p From. \p Runner is given its SPIR-V, and then
/// \p Arguments.
llvm::Expected<std::string>
keepReproducer(llvm::StringRef Folder, const Finding &Found, const Origin &From,
               llvm::StringRef Runner, const Words &Arguments);

} // namespace backend_tidy::verify
