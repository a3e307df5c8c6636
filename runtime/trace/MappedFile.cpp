#include "runtime/trace/MappedFile.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace backend_tidy::trace {

constexpr size_t WindowSize = size_t{256} << 10;

MappedFile::MappedFile(const std::string &Folder)
    : Path(Folder + "/" + std::to_string(getpid()) + "-XXXXXX") {
  if (const int File = mkstemp(Path.data()); File >= 0)
    close(File);
}

MappedFile::~MappedFile() {
  if (Window)
    munmap(Window, WindowSize);
}

// No descriptor stays open, as the program may close those it does not know.
bool MappedFile::mapNextWindow() {
  if (Window)
    munmap(Window, WindowSize);
  Window = nullptr;
  const int File = open(Path.c_str(), O_RDWR | O_CLOEXEC);
  if (File < 0)
    return false;
  const auto Offset = static_cast<off_t>(Size);
  // With its space reserved, a full disk is an error here and not a SIGBUS.
  errno = posix_fallocate(File, Offset, WindowSize);
  if (errno == 0)
    if (void *Mapped = mmap(nullptr, WindowSize, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_POPULATE, File, Offset);
        Mapped != MAP_FAILED)
      Window = static_cast<char *>(Mapped);
  close(File);
  return Window != nullptr;
}

void MappedFile::append(std::string_view Text) {
  while (!Text.empty() && !HasFailed) {
    const size_t Used = Size % WindowSize;
    if (Used == 0 && !mapNextWindow()) {
      HasFailed = true;
      std::fprintf(stderr, "backend-tidy: cannot write the trace '%s': %s\n",
                   Path.c_str(), std::strerror(errno));
      return;
    }
    const size_t Copied = Text.copy(Window + Used, WindowSize - Used);
    Text.remove_prefix(Copied);
    Size += Copied;
  }
}

} // namespace backend_tidy::trace
