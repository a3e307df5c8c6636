#include "driver/system/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace backend_tidy {

std::optional<std::string> readFile(const Twine &Path) {
  const auto Read = MemoryBuffer::getFile(Path);
  return Read ? std::optional((*Read)->getBuffer().str()) : std::nullopt;
}

std::string plainText(StringRef Text) {
  Text.consume_front(ByteOrderMark);
  return join(split(Text, Text.detectEOL()), "\n");
}

// llvm::writeToOutput ends the process when the disk is full.
Error writeFile(StringRef Path, StringRef Text,
                std::optional<sys::fs::perms> Permissions) {
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(Path + ".draft-%%%%%%%%");
  if (!Draft)
    return Draft.takeError();
  raw_fd_ostream Out(Draft->FD, /*shouldClose=*/false);
  Out << Text;
  Out.flush();
  std::error_code Failed = Out.error();
  Out.clear_error();
  if (!Failed && Permissions)
    Failed = sys::fs::setPermissions(Draft->FD, *Permissions);
  return Failed ? joinErrors(errorCodeToError(Failed), Draft->discard())
                : Draft->keep(Path);
}

} // namespace backend_tidy
