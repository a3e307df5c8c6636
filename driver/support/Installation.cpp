#include "driver/support/Installation.h"

#include "driver/support/Paths.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace backend_tidy {

std::string ownProgram() {
  return sys::fs::getMainExecutable(nullptr, nullptr);
}

std::string installedPath(StringRef Path) {
  static const std::string Prefix = canonicalPath("../..", ownProgram());
  return Path.empty() ? Prefix : joinPath(Prefix, Path);
}

std::string llvmPath(StringRef Path) {
  static const std::string Prefix = [] {
    std::string Bundled = installedPath("libexec/backend-tidy/llvm");
    return sys::fs::exists(Bundled)
               ? Bundled
               : canonicalPath(BACKEND_TIDY_LLVM_PREFIX, installedPath());
  }();
  return Path.empty() ? Prefix : joinPath(Prefix, Path);
}

std::string clangResourceFolder() {
  return llvmPath("lib/clang/" + std::to_string(LLVM_VERSION_MAJOR));
}

std::string spareHeaders(StringRef Library) {
  std::string Folder =
      installedPath(("share/backend-tidy/headers/" + Library).str());
  return sys::fs::exists(Folder) ? Folder : "";
}

} // namespace backend_tidy
