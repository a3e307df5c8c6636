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

} // namespace backend_tidy::verify
