// Runs a compiler or linker, unless it has run on the same inputs before.
#pragma once

#include "driver/verify/Process.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <mutex>

namespace backend_tidy::verify {

/// A command that lacks only its output.
struct Step {
  enum Tool : uint8_t { Compiler, Linker };

  Tool Runs;
  std::string Directory;
  Words Arguments;
};

struct Product {
  std::string Path; ///< Empty if the step failed.
  std::string Log;
};

/// An entry's name is a hash of the step and of every file that it read, so
/// entries never change, and several runs can share the folder.
class BuildCache {
public:
  static llvm::Expected<std::unique_ptr<BuildCache>>
  open(llvm::StringRef Folder);
  /// Removes what has long been unused, and the oldest above a size.
  ~BuildCache();

  /// These may be called from several threads at once.
  /// @{
  Product make(const Step &What);
  /// The path of a file that holds \p Text.
  llvm::Expected<std::string> store(llvm::StringRef Text);
  /// @}

private:
  explicit BuildCache(std::string Folder) : Folder(std::move(Folder)) {}

  [[nodiscard]] std::string entry(llvm::StringRef Key,
                                  llvm::StringRef Suffix = "") const;
  std::string stamp(const std::string &Path);
  /// \p Rule is the list of dependencies that the tool wrote, as for make.
  std::string keyWithInputs(std::string Key, llvm::StringRef Directory,
                            llvm::StringRef Rule);

  std::string Folder;
  std::mutex Lock;
  llvm::StringMap<std::string> Stamps;
};

/// The prerequisites of the first rule in a makefile.
Words prerequisitesIn(llvm::StringRef Rule);

} // namespace backend_tidy::verify
