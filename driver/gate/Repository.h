// Reads other versions of the project from git, and changes nothing there.
#pragma once

#include "driver/support/Overlay.h"
#include "driver/support/Process.h"
#include "driver/support/Scratch.h"

namespace backend_tidy {

/// One record of `git diff --raw -z`, from a version to the work tree.
struct Change {
  llvm::StringRef OldMode, OldBlob, Status, OldName, NewName;
};

/// Its overlays last as long as it does.
class Repository {
public:
  /// The one that holds the canonical \p Path.
  static llvm::Expected<Repository> open(llvm::StringRef Path);

  /// The configuration and \p Baseline, too, count only once they are added.
  llvm::Expected<Overlay> staged(const std::string &Baseline);
  /// Of the next commit. Before the first, that is a version with no file.
  llvm::Expected<std::vector<Overlay>> parents();
  /// Whether \p Path lies in a build folder or the like.
  [[nodiscard]] bool isForeign(llvm::StringRef Path) const;
  /// As staged(), for a commit.
  llvm::Expected<Overlay> at(llvm::StringRef Revision,
                             const std::string &Baseline);
  /// The last commit that \p Revision has in common with \p Tip, or with HEAD
  /// if that is empty.
  llvm::Expected<Overlay> forkPoint(llvm::StringRef Revision,
                                    llvm::StringRef Tip);

private:
  Repository() = default;

  llvm::Expected<std::string> git(Words Arguments, llvm::StringRef Input = "");
  /// One line; empty if git fails.
  std::string ask(Words Arguments);
  std::string commitOf(llvm::StringRef Revision);
  llvm::Error explainMissing(llvm::StringRef Revision, bool IsKnown);
  /// HEAD, and what is being merged into it.
  Words heads();
  llvm::Error hideUntracked(Overlay &In, const std::string &Absent,
                            llvm::StringRef Baseline);
  /// As a checkout would write it, through filters such as Git LFS.
  llvm::Expected<std::string> filtered(llvm::StringRef Name,
                                       llvm::StringRef Blob);
  /// Writes the old contents into \p Folder, and shows them in \p Made.
  llvm::Error restore(llvm::ArrayRef<Change> Restored,
                      const std::string &Folder, Overlay &Made);
  llvm::Expected<Overlay> undo(Words Diff, llvm::StringRef Baseline = "");

  std::string Program;
  std::string Root;
  std::unique_ptr<Scratch> Folders;
};

} // namespace backend_tidy
