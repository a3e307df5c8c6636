// A hash that is the same in every run, for naming results by their inputs.
#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"

namespace backend_tidy::flow {

class Digest {
public:
  template <class... Parts> explicit Digest(const Parts &...All) {
    add(All...);
  }
  /// Takes numbers, enumerators and texts.
  template <class... Parts> Digest &add(const Parts &...All) {
    (addOne(All), ...);
    return *this;
  }
  /// The highest values are reserved as keys of maps.
  [[nodiscard]] uint64_t value() const {
    return llvm::xxh3_64bits({reinterpret_cast<const uint8_t *>(Words.data()),
                              Words.size_in_bytes()}) >>
           1;
  }

private:
  template <class Part> void addOne(const Part &One) {
    if constexpr (std::is_scalar_v<Part>)
      Words.push_back(static_cast<uint64_t>(One));
    else
      Words.push_back(llvm::xxh3_64bits(llvm::StringRef(One)));
  }

  llvm::SmallVector<uint64_t, 64> Words;
};

} // namespace backend_tidy::flow
