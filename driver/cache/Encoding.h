// Turns what the cache keeps into bytes, and back.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace backend_tidy::cache {

/// Paths are written from \p Root, so that another checkout can read them.
/// Encoding.cpp lists the types.
template <class Value>
std::string encode(const Value &Whole, llvm::StringRef Root);
/// \p Bytes must come from encode() in the same program, undamaged.
template <class Value>
Value decode(llvm::StringRef Bytes, llvm::StringRef Root);

} // namespace backend_tidy::cache
