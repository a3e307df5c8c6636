// Rescues kernels whose class is declared in a header that is only a stub.
//
// PyTorch generates a backend's `FooNativeFunctions.h`, which declares each
// kernel as a static method of `FooNativeFunctions`. Without that header Clang
// drops every such definition. Without their qualifier, they are plain
// functions.
#pragma once

#include "driver/Paths.h"

#include "clang/Lex/PPCallbacks.h"
#include "llvm/Support/Path.h"

namespace backend_tidy {

class KernelClasses final : public clang::PPCallbacks {
public:
  static constexpr llvm::StringLiteral Suffix = "NativeFunctions";

  /// \p Text is what Clang reads for the main file. It keeps its length.
  KernelClasses(llvm::ArrayRef<PathPattern> Stubbed, std::string &Text)
      : Stubbed(Stubbed), Text(Text) {}

  bool FileNotFound(llvm::StringRef Name) override {
    const llvm::StringRef Class = llvm::sys::path::stem(Name);
    if (!Class.ends_with(Suffix) || !matchesAny(Stubbed, Name))
      return false;
    const std::string Qualifier = (Class + "::").str();
    for (size_t At; (At = Text.find(Qualifier)) != std::string::npos;)
      std::fill_n(&Text[At], Qualifier.size(), ' ');
    return true;
  }

private:
  llvm::ArrayRef<PathPattern> Stubbed;
  std::string &Text;
};

} // namespace backend_tidy
