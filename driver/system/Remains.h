// What must not outlast this process, even if a signal ends it.
#pragma once

#include <sys/types.h>

namespace backend_tidy {

/// On Ctrl-C or SIGTERM, ends the process groups and removes the folders that
/// are registered then.
void clearRemainsOnInterrupt();

/// Registers one for as long as it lives.
class Remains {
public:
  explicit Remains(pid_t Group);
  /// \p Folder must outlive it.
  explicit Remains(const char *Folder);
  Remains(const Remains &) = delete;
  Remains &operator=(const Remains &) = delete;
  ~Remains();

private:
  pid_t Group = 0;
  const char *Folder = nullptr;
};

} // namespace backend_tidy
