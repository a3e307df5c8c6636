// Turns what the cache keeps into bytes, and back.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace backend_tidy {

/// Paths are written from \p Root, so that another checkout can read them.
/// Encoding.cpp lists the types.
template <class Value>
std::string encode(const Value &Whole, llvm::StringRef Root);
/// Nothing if \p Bytes make no sense.
template <class Value>
std::optional<Value> tryDecode(llvm::StringRef Bytes, llvm::StringRef Root);
/// For bytes from encode() in the same program, whose checksum has held.
template <class Value>
Value decode(llvm::StringRef Bytes, llvm::StringRef Root) {
  return tryDecode<Value>(Bytes, Root).value();
}

} // namespace backend_tidy
