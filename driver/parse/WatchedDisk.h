// A file system that notes each path it is asked about, whether it exists or
// not.
#pragma once

#include "llvm/Support/VirtualFileSystem.h"

#include <set>

namespace backend_tidy {

/// Each has a working directory of its own.
class WatchedDisk final : public llvm::vfs::ProxyFileSystem {
public:
  WatchedDisk() : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override {
    note(Path);
    return ProxyFileSystem::status(Path);
  }
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override {
    note(Path);
    return ProxyFileSystem::openFileForRead(Path);
  }

  std::set<std::string> Consulted; ///< Absolute.

private:
  void note(const llvm::Twine &Path) {
    llvm::SmallString<256> Absolute;
    Path.toVector(Absolute);
    if (!makeAbsolute(Absolute))
      Consulted.emplace(Absolute);
  }
};

} // namespace backend_tidy
