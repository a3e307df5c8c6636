// Reads other versions of the project from git, and changes nothing there.
#pragma once

#include "driver/Overlay.h"
#include "driver/Process.h"
#include "driver/Scratch.h"

namespace backend_tidy {

/// Its overlays last as long as it does.
class Repository {
public:
  /// The one that holds the canonical \p Path.
  static llvm::Expected<Repository> open(llvm::StringRef Path);

  llvm::Expected<Overlay> staged();
  /// Before the first commit, no file is there.
  llvm::Expected<Overlay> head();
  /// The last commit that HEAD and \p Revision have in common.
  llvm::Expected<Overlay> forkPoint(llvm::StringRef Revision);

private:
  Repository() = default;

  llvm::Expected<std::string> git(Words Arguments, llvm::StringRef Input = "");
  /// One line; empty if git fails.
  std::string ask(Words Arguments);
  std::string commitOf(llvm::StringRef Revision);
  llvm::Error explainMissing(llvm::StringRef Revision, bool IsKnown);
  llvm::Error hideUntracked(Overlay &In, const std::string &Folder);
  llvm::Expected<Overlay> undo(Words Diff);

  std::string Program;
  std::string Root;
  std::unique_ptr<Scratch> Folders;
};

} // namespace backend_tidy
