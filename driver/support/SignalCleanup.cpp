#include "driver/support/SignalCleanup.h"

#include "llvm/Support/Signals.h"

#include <array>
#include <atomic>
#include <csignal>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace backend_tidy {

/// fork() takes locks, and _Fork() needs glibc 2.34.
static pid_t forkInHandler() {
  return static_cast<pid_t>(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
}

// A signal handler can take no lock, so these have a fixed size.
static std::array<std::atomic<pid_t>, 1024> Groups;
static std::array<std::atomic<const char *>, 16> Folders;
static pid_t Owner;
static std::atomic<bool> IsEnding;

template <class Value, size_t Size>
static void replaceOne(std::array<std::atomic<Value>, Size> &Slots, Value Old,
                       Value New) {
  for (std::atomic<Value> &Slot : Slots)
    if (Value Expected = Old; Slot.compare_exchange_strong(Expected, New))
      return;
}

SignalCleanup::SignalCleanup(pid_t Group) : Group(Group) {
  replaceOne(Groups, 0, Group);
}

SignalCleanup::SignalCleanup(const char *Folder) : Folder(Folder) {
  replaceOne<const char *>(Folders, nullptr, Folder);
}

SignalCleanup::~SignalCleanup() {
  // This thread would go on to make new ones.
  while (IsEnding)
    pause();
  replaceOne(Groups, Group, 0);
  replaceOne<const char *>(Folders, Folder, nullptr);
}

static void clearRemains(int Signal) {
  IsEnding = true;
  llvm::sys::RunInterruptHandlers(); // For files that are half written.
  if (getpid() == Owner) {
    for (const pid_t Group : Groups)
      if (Group != 0)
        kill(-Group, SIGKILL);
    for (const char *Folder : Folders) {
      const pid_t Remover = Folder ? forkInHandler() : -1;
      if (Remover == 0) {
        execl("/bin/rm", "rm", "-rf", "--", Folder, nullptr);
        _exit(EXIT_FAILURE);
      }
      if (Remover > 0)
        waitpid(Remover, nullptr, 0);
    }
  }
  std::signal(Signal, SIG_DFL);
  std::raise(Signal);
}

void cleanUpOnInterrupt() {
  Owner = getpid();
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(Signal, clearRemains);
}

} // namespace backend_tidy
