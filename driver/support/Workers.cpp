#include "driver/support/Workers.h"

#include "checks/support/Threads.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace backend_tidy {

[[noreturn]] static void serve(const Workers::Work &InChild, int Pipe,
                               pid_t Parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(EXIT_FAILURE);
  // The parent reports a crash, in the file's name.
  sys::unregisterHandlers();
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false);
  onLargeStack([&] { Out << InChild(); });
  Out.flush();
  _exit(Out.has_error() ? EXIT_FAILURE : EXIT_SUCCESS);
}

void Workers::add(uint64_t Priority, Work InChild, Sequel InParent) {
  Waiting.emplace(Priority, std::pair(std::move(InChild), std::move(InParent)));
}

void Workers::start(const Work &InChild, Sequel InParent) {
  std::array<int, 2> Ends{-1, -1};
  const pid_t Parent = getpid();
  const pid_t Child = pipe(Ends.data()) == 0 ? fork() : -1;
  if (Child == 0)
    serve(InChild, Ends[1], Parent);
  const std::string Reason = Child < 0 ? sys::StrError() : "";
  close(Ends[1]);
  if (Child > 0) {
    Active.push_back({Child, Ends[0], std::move(InParent)});
    return;
  }
  close(Ends[0]);
  InParent(createStringError("could not start (" + Reason + ")"));
}

/// Waits for output from any child, and sees off the first that has ended.
void Workers::receive() {
  SmallVector<pollfd> Pipes;
  for (const Running &One : Active)
    Pipes.push_back({One.Pipe, POLLIN, 0});
  poll(Pipes.data(), Pipes.size(), /*timeout=*/-1);
  const auto *Ready = find_if(Pipes, [](pollfd P) { return P.revents != 0; });
  if (Ready == Pipes.end())
    return;
  const auto From = Active.begin() + (Ready - Pipes.begin());
  std::array<char, 1 << 16> Chunk;
  if (const ssize_t Count = sys::RetryAfterSignal(-1, read, From->Pipe,
                                                  Chunk.data(), Chunk.size());
      Count > 0) {
    From->Received.append(Chunk.data(), Count);
    return;
  }
  Running Ended = std::move(*From);
  Active.erase(From);
  close(Ended.Pipe);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Ended.Child, &Status, 0);
  if (Status == 0)
    Ended.InParent(std::move(Ended.Received));
  else if (WIFSIGNALED(Status))
    Ended.InParent(createStringError(Twine("crashed (") +
                                     strsignal(WTERMSIG(Status)) + ")"));
  else
    Ended.InParent(createStringError("stopped with a fatal error"));
}

void Workers::finish() {
  while (!Waiting.empty() || !Active.empty()) {
    if (Waiting.empty() || Active.size() >= Limit) {
      receive();
      continue;
    }
    auto [InChild, InParent] =
        std::move(Waiting.extract(Waiting.begin()).mapped());
    start(InChild, std::move(InParent));
  }
}

} // namespace backend_tidy
