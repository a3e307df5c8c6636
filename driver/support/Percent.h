// Percent-encoding, for URIs, GitHub's commands and names in a baseline.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace backend_tidy {

/// Writes each byte that \p IsPlain turns down as `%XX`.
inline std::string percentEncode(llvm::StringRef Text,
                                 llvm::function_ref<bool(char)> IsPlain) {
  std::string Encoded;
  for (const char C : Text)
    Encoded += IsPlain(C) ? std::string(1, C)
                          : "%" + llvm::toHex(llvm::StringRef(&C, 1));
  return Encoded;
}

} // namespace backend_tidy
