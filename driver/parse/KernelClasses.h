// Rescues kernels whose class is declared in a header that is only a stub.
//
// PyTorch generates a backend's `FooNativeFunctions.h`, which declares each
// kernel as a static method of `FooNativeFunctions`. Without that header Clang
// drops every such definition. Without their qualifier, they are plain
// functions.
#pragma once

#include "checks/runner/RuleRunner.h"
#include "driver/config/PathPattern.h"

#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace backend_tidy {

/// What Clang reads for the main file, and each kernel in it with its class.
struct KernelSource {
  std::string Text;
  llvm::StringMap<std::string> Classes;

  void registerIn(Facts &Gathered) const {
    for (const flow::Function &F : Gathered.Code.Functions)
      if (const auto Class = Classes.find(F.Interface->baseName());
          Class != Classes.end() && F.Interface->Class.empty())
        Gathered.Torch.Kernels.push_back(model::generatedKernel(
            F.Interface->Id, Class->second, Class->first()));
  }
};

class KernelClasses final : public clang::PPCallbacks {
public:
  KernelClasses(llvm::ArrayRef<PathPattern> Stubbed, KernelSource &Main)
      : Stubbed(Stubbed), Main(Main) {}

  bool FileNotFound(llvm::StringRef Name) override {
    const llvm::StringRef Class = llvm::sys::path::stem(Name);
    if (!Class.ends_with(model::KernelClassSuffix) ||
        !matchesAny(Stubbed, Name))
      return false;
    // Clang has the text's address and length already, but has not got this
    // far.
    const std::string Qualifier = (Class + "::").str();
    for (size_t At = 0;
         (At = Main.Text.find(Qualifier, At)) != std::string::npos;) {
      std::fill_n(&Main.Text[At], Qualifier.size(), ' ');
      Main.Classes[llvm::StringRef(Main.Text).substr(At).ltrim().take_while(
          [](char C) { return llvm::isAlnum(C) || C == '_'; })] = Class;
    }
    return false; // IncludeStubs answers for it.
  }

private:
  llvm::ArrayRef<PathPattern> Stubbed;
  KernelSource &Main;
};

} // namespace backend_tidy
