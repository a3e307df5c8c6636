// The cache's folder: entries that are named by hashes, and stamps of files.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"

#include <mutex>

namespace backend_tidy::cache {

inline constexpr unsigned UsualMegabytes = 2048;

/// In the user's cache folder; empty if there is none.
std::string usualFolder();

/// An entry appears in one step, so several runs can share the folder. All of
/// it may be called from several threads at once.
class Store {
public:
  /// With 0 \p Megabytes, nothing is ever removed.
  static llvm::Expected<std::unique_ptr<Store>> open(llvm::StringRef Folder,
                                                     unsigned Megabytes);
  /// Removes what has long been unused, and the oldest above a size.
  ~Store();

  /// The path of the entry for \p Key, whether or not it exists.
  [[nodiscard]] std::string entry(llvm::StringRef Key,
                                  llvm::StringRef Suffix = "") const;
  [[nodiscard]] bool holds(llvm::StringRef Path) const;
  /// Nothing if the entry is missing or damaged.
  [[nodiscard]] std::optional<std::string> load(llvm::StringRef Key) const;
  /// A failure costs only time, and is ignored.
  void save(llvm::StringRef Key, llvm::StringRef Bytes) const;

  /// Text that differs whenever the file's contents do. A file that changes
  /// during the run gets one that matches no other.
  std::string stamp(const std::string &Path);

private:
  Store(std::string Folder, unsigned Megabytes)
      : Folder(std::move(Folder)), Megabytes(Megabytes) {}

  std::string Folder;
  unsigned Megabytes;
  llvm::sys::TimePoint<> Opened = std::chrono::system_clock::now();
  std::mutex Lock;
  llvm::StringMap<std::string> Stamps;
};

std::string hashOf(llvm::StringRef Text);
/// The variables by which a compiler finds other files than its flags say.
std::string compilerEnvironment();

} // namespace backend_tidy::cache
