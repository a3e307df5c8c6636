// What must not outlast this process, even if a signal ends it.
#pragma once

#include <sys/types.h>

namespace backend_tidy {

/// On Ctrl-C or SIGTERM, ends the process groups and removes the folders that
/// are registered then.
void cleanUpOnInterrupt();

/// Registers one for as long as it lives.
class SignalCleanup {
public:
  explicit SignalCleanup(pid_t Group);
  /// \p Folder must outlive it.
  explicit SignalCleanup(const char *Folder);
  SignalCleanup(const SignalCleanup &) = delete;
  SignalCleanup &operator=(const SignalCleanup &) = delete;
  ~SignalCleanup();

private:
  pid_t Group = 0;
  const char *Folder = nullptr;
};

} // namespace backend_tidy
