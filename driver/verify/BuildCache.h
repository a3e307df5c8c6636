// Runs a compiler or linker, unless it has run on the same inputs before.
#pragma once

#include "driver/cache/Store.h"
#include "driver/support/Process.h"

namespace backend_tidy::verify {

/// A command that lacks only its output.
struct Step {
  enum Tool : uint8_t { Compiler, Linker };

  Tool Runs;
  std::string Directory;
  Words Arguments;
  std::string Suffix = {}; ///< Of its product's name.
};

struct Product {
  std::string Path; ///< Empty if the step failed.
  std::string Log;
};

/// A product's name is a hash of the step and of every file that it read.
class BuildCache {
public:
  explicit BuildCache(cache::Store &Entries) : Entries(Entries) {}

  /// These may be called from several threads at once.
  /// @{
  Product make(const Step &What);
  /// The path of a file that holds \p Text.
  llvm::Expected<std::string> store(llvm::StringRef Text);
  /// @}

private:
  /// \p Rule is the list of dependencies that the tool wrote, as for make.
  std::string productOf(std::string Key, llvm::StringRef Directory,
                        llvm::StringRef Rule);

  cache::Store &Entries;
};

/// The prerequisites of the first rule in a makefile.
Words prerequisitesIn(llvm::StringRef Rule);

} // namespace backend_tidy::verify
