// The rules as a clang-tidy module.
#pragma once

#include "driver/tidy/FileAnalysis.h"

#include "clang-tidy/ClangTidyModule.h"
#include "llvm/Config/llvm-config.h"
#if LLVM_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

namespace backend_tidy {

void addChecks(clang::tidy::ClangTidyCheckFactories &Factories, Host In);

template <Host In> class Module final : public clang::tidy::ClangTidyModule {
public:
  void
  addCheckFactories(clang::tidy::ClangTidyCheckFactories &Factories) override {
    addChecks(Factories, In);
  }
};

/// Registers the module for as long as it lives.
template <Host In>
struct Registration : clang::tidy::ClangTidyModuleRegistry::Add<Module<In>> {
  Registration() noexcept
      : clang::tidy::ClangTidyModuleRegistry::Add<Module<In>>(
            "backend-tidy", "PyTorch device backends and Vulkan compute code") {
  }
};

} // namespace backend_tidy
