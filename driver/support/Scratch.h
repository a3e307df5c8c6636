// A temporary folder that goes away with all that is in it.
#pragma once

#include "driver/support/SignalCleanup.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

#include <atomic>
#include <memory>

namespace backend_tidy {

class Scratch {
public:
  static llvm::Expected<std::unique_ptr<Scratch>> create() {
    auto Made = std::make_unique<Scratch>();
    if (const std::error_code Failed =
            llvm::sys::fs::createUniqueDirectory("backend-tidy", Made->Path))
      return llvm::createStringError("cannot make a temporary folder: " +
                                     Failed.message() + "; set TMPDIR");
    if (const std::error_code Failed = llvm::sys::fs::make_absolute(Made->Path))
      return llvm::errorCodeToError(Failed);
    Made->Registered.emplace(Made->Path.c_str());
    return Made;
  }
  ~Scratch() {
    if (!Path.empty())
      llvm::consumeError(
          llvm::errorCodeToError(llvm::sys::fs::remove_directories(Path)));
  }

  /// A new, empty folder inside. Using it shows whether it could be made.
  std::string folder() {
    std::string Inside = (Path + "/" + llvm::Twine(++Count)).str();
    llvm::consumeError(
        llvm::errorCodeToError(llvm::sys::fs::create_directory(Inside)));
    return Inside;
  }

private:
  llvm::SmallString<128> Path;
  std::optional<SignalCleanup> Registered;
  std::atomic<unsigned> Count = 0;
};

} // namespace backend_tidy
