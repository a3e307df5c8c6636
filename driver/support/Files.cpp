#include "driver/support/Files.h"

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
static std::error_code writeAll(int Descriptor, StringRef Text) {
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  Out << Text;
  Out.flush();
  const std::error_code Failed = Out.error();
  Out.clear_error();
  return Failed;
}

static Expected<sys::fs::TempFile> draftOf(StringRef Path, StringRef Text) {
  Expected<sys::fs::TempFile> Draft =
      sys::fs::TempFile::create(Path + ".draft-%%%%%%%%");
  if (Draft)
    if (const std::error_code Failed = writeAll(Draft->FD, Text))
      return joinErrors(errorCodeToError(Failed), Draft->discard());
  return Draft;
}

Error writeFile(StringRef Path, StringRef Text) {
  Expected<sys::fs::TempFile> Draft = draftOf(Path, Text);
  return Draft ? Draft->keep(Path) : Draft.takeError();
}

static std::error_code writeInPlace(StringRef Path, StringRef Text) {
  int Descriptor = 0;
  if (const std::error_code Failed = sys::fs::openFileForReadWrite(
          Path, Descriptor, sys::fs::CD_OpenExisting, sys::fs::OF_None))
    return Failed;
  std::error_code Failed = writeAll(Descriptor, Text);
  if (!Failed)
    Failed = sys::fs::resize_file(Descriptor, Text.size());
  const std::error_code Unclosed = sys::fs::closeFile(Descriptor);
  return Failed ? Failed : Unclosed;
}

Error rewriteFile(StringRef Path, StringRef Text) {
  sys::fs::file_status Old;
  if (sys::fs::status(Path, Old))
    return writeFile(Path, Text);
  if (const std::error_code Denied =
          sys::fs::access(Path, sys::fs::AccessMode::Write))
    return errorCodeToError(Denied);
  // Even where it is not kept, the draft shows that the disk has room.
  Expected<sys::fs::TempFile> Draft = draftOf(Path, Text);
  if (!Draft)
    return Draft.takeError();
  if (Old.getLinkCount() == 1 &&
      !sys::fs::changeFileOwnership(Draft->FD, Old.getUser(), Old.getGroup()) &&
      !sys::fs::setPermissions(Draft->FD, Old.permissions()))
    return Draft->keep(Path);
  if (Error Failed = Draft->discard())
    return Failed;
  return errorCodeToError(writeInPlace(Path, Text));
}

} // namespace backend_tidy
