// The file system that Clang sees. It notes each path that it is asked about,
// whether that exists or not.
#pragma once

#include "driver/support/Overlay.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <set>

namespace backend_tidy {

/// Each has a working directory of its own.
class WatchedDisk final : public llvm::vfs::ProxyFileSystem {
public:
  WatchedDisk(const Overlay &Tree, const Overlay &Borrowed)
      : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()), Tree(Tree),
        Borrowed(Borrowed) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override {
    const auto Found = ProxyFileSystem::status(consult(Path));
    return Found ? llvm::vfs::Status::copyWithNewName(*Found, Path) : Found;
  }
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override {
    return llvm::vfs::File::getWithPath(
        ProxyFileSystem::openFileForRead(consult(Path)), Path);
  }
  std::error_code getRealPath(const llvm::Twine &Path,
                              llvm::SmallVectorImpl<char> &Real) override {
    const std::string Resolved = Tree.resolve(absolute(Path));
    Real.assign(Resolved.begin(), Resolved.end());
    return {};
  }

  std::set<std::string> Consulted; ///< Absolute.

private:
  [[nodiscard]] std::string absolute(const llvm::Twine &Path) const {
    llvm::SmallString<256> Whole;
    Path.toVector(Whole);
    return makeAbsolute(Whole) ? Path.str() : Whole.str().str();
  }
  std::string consult(const llvm::Twine &Path) {
    return Tree.locate(
        *Consulted.insert(Borrowed.locate(absolute(Path))).first);
  }

  const Overlay &Tree;
  const Overlay &Borrowed; ///< Headers that Clang lacks.
};

} // namespace backend_tidy
