// Verifies a finding in a shader, by running that instrumented.
#pragma once

#include "driver/support/Scratch.h"
#include "driver/verify/Verify.h"

namespace backend_tidy::verify {

inline bool isInShader(const Finding &Found) {
  return Found.lead().Trigger.Shows == Symptom::KernelFault;
}

struct ShaderResult {
  Evidence Seen;
  std::string Lacks = {}; ///< What the machine does.
  /// The origin that was run, and what run-shader was given after its module.
  const Origin *From = nullptr;
  Words Arguments = {};
};

/// May be called from several threads at once.
ShaderResult proveShader(const Finding &Found, const Options &Chosen,
                         Scratch &Folders);

std::string shaderRunner(const Options &Chosen);

} // namespace backend_tidy::verify
