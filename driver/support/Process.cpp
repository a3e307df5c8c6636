// llvm::sys::ExecuteAndWait has no working directory, and its time limit is one
// alarm for all threads.
#include "driver/support/Process.h"

#include "driver/support/SignalCleanup.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace backend_tidy {

constexpr int CannotStart = 127;

static Words environmentOf(const Launch &What) {
  Words All;
  for (const auto &[Name, Value] : What.Environment)
    All.push_back((Twine(Name) + "=" + Value).str());
  for (char **Own = environ; *Own; ++Own)
    if (!is_contained(make_first_range(What.Environment),
                      StringRef(*Own).split('=').first))
      All.emplace_back(*Own);
  return All;
}

static std::vector<char *> pointersTo(Words &Texts) {
  std::vector<char *> Pointers(Texts.size() + 1);
  transform(Texts, Pointers.begin(), [](std::string &S) { return S.data(); });
  return Pointers;
}

/// Runs between fork and exec, where nothing may allocate.
[[noreturn]] static void become(const Launch &What, char **Arguments,
                                char **Environment) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGXFSZ, SIG_DFL);
  // The user's own command stays where the terminal reaches it.
  if (!What.OutputFile.empty())
    setpgid(0, 0);
  if (What.Within) {
    const rlimit NoCoreDump{0, 0};
    setrlimit(RLIMIT_CORE, &NoCoreDump);
  }
  const auto Create = [](const std::string &Path) {
    return open(Path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC,
                S_IRUSR | S_IWUSR);
  };
  if (!What.OutputFile.empty()) {
    dup2(open(What.InputFile.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(Create(What.OutputFile), STDERR_FILENO);
  }
  dup2(What.ResultFile.empty() ? STDERR_FILENO : Create(What.ResultFile),
       STDOUT_FILENO);
  if (What.Directory.empty() || chdir(What.Directory.c_str()) == 0)
    execve(Arguments[0], Arguments, Environment);
  _exit(CannotStart);
}

static uint64_t residentMegabytes(pid_t Child) {
  uint64_t Mapped = 0;
  uint64_t Pages = 0;
  std::ifstream("/proc/" + itostr(Child) + "/statm") >> Mapped >> Pages;
  return Pages * sys::Process::getPageSizeEstimate() >> 20;
}

/// Returns the limit that \p Child has broken, if any. It is not reaped.
static std::string watch(pid_t Child, const Limits &Within) {
  const auto Deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(Within.Seconds);
  for (siginfo_t Ended{};; std::this_thread::sleep_for(5ms)) {
    if (waitid(P_PID, Child, &Ended, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        Ended.si_pid != 0)
      return "";
    if (std::chrono::steady_clock::now() > Deadline)
      return formatv("ran past the limit of {0} s (--time-limit)",
                     Within.Seconds);
    if (residentMegabytes(Child) > Within.Megabytes)
      return formatv("grew past the limit of {0} MB (--memory-limit)",
                     Within.Megabytes);
  }
}

Ending run(const Launch &What) {
  Words Arguments = What.Arguments;
  Words Environment = environmentOf(What);
  std::vector<char *> ArgumentList = pointersTo(Arguments);
  std::vector<char *> EnvironmentList = pointersTo(Environment);
  const pid_t Child = fork();
  if (Child == 0)
    become(What, ArgumentList.data(), EnvironmentList.data());
  if (Child < 0)
    return {false, "could not start: " + errnoAsErrorCode().message()};

  const SignalCleanup Group(Child);
  std::string Broken;
  if (What.Within) {
    Broken = watch(Child, *What.Within);
    kill(-Child, SIGKILL);
    kill(Child, SIGKILL);
  }
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  if (!Broken.empty())
    return {false, Broken};
  if (WIFSIGNALED(Status))
    return {false, formatv("crashed ({0})", strsignal(WTERMSIG(Status)))};
  return {Status == 0, "exited with status " + itostr(WEXITSTATUS(Status))};
}

} // namespace backend_tidy
