#include "driver/init/NewFile.h"

#include "driver/support/Files.h"
#include "driver/support/Paths.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy::init {

Error writeOwnFile(StringRef Path, StringRef Text) {
  Error Failed = errorCodeToError(
      sys::fs::create_directories(sys::path::parent_path(Path)));
  if (!Failed)
    Failed = writeFile(Path, Text);
  if (Failed)
    return createStringError("cannot write to '" + displayPath(Path) +
                             "': " + toString(std::move(Failed)));
  outs() << "Wrote " << displayPath(Path) << ".\n";
  return Error::success();
}

Expected<bool> writeIfAbsent(StringRef Path, StringRef Text) {
  if (sys::fs::exists(Path) || sys::fs::is_symlink_file(Path)) {
    outs() << "Kept " << displayPath(Path) << " as it is.\n";
    return false;
  }
  if (Error Failed = writeOwnFile(Path, Text))
    return Failed;
  return true;
}

} // namespace backend_tidy::init
