// Runs Clang's front end with one file's flags.
#pragma once

#include "checks/rules/Incomplete.h"
#include "driver/project/Database.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <set>

namespace clang {
class CompilerInvocation;
class FileManager;
class FrontendAction;
} // namespace clang

namespace backend_tidy {

class WatchedDisk;

/// The flags that can change how \p File is parsed, without its name.
std::vector<std::string> parsingFlags(const SourceFile &File);

/// Runs for files of one working directory, which share what they look up.
class Compilation {
public:
  Compilation(llvm::StringRef Directory, const Overlay &Tree);
  ~Compilation();

  using ActionMaker =
      llvm::function_ref<std::unique_ptr<clang::FrontendAction>()>;
  /// Returns the errors in their order. One without a line is about the whole
  /// file. A flag that only GCC knows is no error, and is left out.
  std::vector<Incomplete>
  run(const SourceFile &File,
      llvm::function_ref<void(clang::CompilerInvocation &)> Adjust,
      ActionMaker MakeAction);
  /// Every path that Clang has looked at, those that it did not find too.
  [[nodiscard]] const std::set<std::string> &consulted() const;

private:
  llvm::IntrusiveRefCntPtr<WatchedDisk> Disk;
  llvm::IntrusiveRefCntPtr<clang::FileManager> Files;
  bool HasDirectory;
};

} // namespace backend_tidy
