// Lets missing headers that the configuration names count as empty.
#pragma once

#include "driver/config/PathPattern.h"

#include "clang/Lex/PPCallbacks.h"

namespace backend_tidy {

class IncludeStubs final : public clang::PPCallbacks {
public:
  explicit IncludeStubs(std::vector<PathPattern> Patterns)
      : Patterns(std::move(Patterns)) {}

  bool FileNotFound(llvm::StringRef Name) override {
    return matchesAny(Patterns, Name);
  }

private:
  std::vector<PathPattern> Patterns;
};

} // namespace backend_tidy
