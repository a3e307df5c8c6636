// Verifies a finding in Python, under the user's python3 and torch.
#pragma once

#include "driver/support/Scratch.h"
#include "driver/verify/Verify.h"

namespace backend_tidy::verify {

struct PythonResult {
  Evidence Seen;
  std::string Request; ///< What runtime/witness/witness.py is given.
};

/// May be called from several threads at once.
PythonResult provePython(const Finding &Found, const Options &Chosen,
                         Scratch &Folders);

/// The command, up to the path of the request.
Words pythonWitnessCommand(const Options &Chosen);

} // namespace backend_tidy::verify
