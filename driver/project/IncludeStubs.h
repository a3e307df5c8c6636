// Lets missing headers that the configuration names count as empty.
#pragma once

#include "driver/config/PathPattern.h"

#include "clang/Lex/PPCallbacks.h"

#include <set>

namespace backend_tidy {

class IncludeStubs final : public clang::PPCallbacks {
public:
  /// \p Used, if it is given, gets their names.
  explicit IncludeStubs(std::vector<PathPattern> Patterns,
                        std::set<std::string> *Used = nullptr)
      : Patterns(std::move(Patterns)), Used(Used) {}

  bool FileNotFound(llvm::StringRef Name) override {
    const bool IsStubbed = matchesAny(Patterns, Name);
    if (IsStubbed && Used)
      Used->emplace(Name);
    return IsStubbed;
  }

private:
  std::vector<PathPattern> Patterns;
  std::set<std::string> *Used;
};

} // namespace backend_tidy
