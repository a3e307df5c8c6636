// Notes where a witness crashes, and whether it passes the line that is
// watched.
#include "runtime/trace/Trace.h"
#include "runtime/witness/Exit.h"

#include <csignal>
#include <cstdlib>
#include <map>
#include <sstream>

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

using namespace backend_tidy::trace;

/// Not safe in a handler, but the process is lost anyway, and has a time limit.
static void onCrash(int Signal) {
  const StackId Where = captureStack();
  if (Signal == SIGFPE)
    record(Event::Violation, Where, "a division", DivisionCode,
           "an integer division trapped with SIGFPE");
  record(Event::Crash, Where, {}, Signal == SIGABRT ? AbortCode : "");
  backend_tidy::witness::exitIfViolated();
  std::raise(Signal);
}

#ifdef __x86_64__
/// The bytes that breakpoints have replaced.
static std::map<unsigned char *, unsigned char> &breakpoints() {
  static auto &All = *new std::map<unsigned char *, unsigned char>;
  return All;
}

static void onBreakpoint(int /*Signal*/, siginfo_t * /*Info*/, void *Context) {
  for (const auto &[At, Original] : breakpoints())
    *At = Original;
  --static_cast<ucontext_t *>(Context)->uc_mcontext.gregs[REG_RIP];
  record(Event::Line);
}

static void watchLine(const char *Addresses) {
  constexpr unsigned char Trap = 0xCC;
  const auto Page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  struct sigaction Once{};
  Once.sa_sigaction = onBreakpoint;
  Once.sa_flags = SA_SIGINFO | SA_RESETHAND;
  sigaction(SIGTRAP, &Once, nullptr);
  std::istringstream List(Addresses);
  // NOLINTBEGIN(performance-no-int-to-ptr)
  for (uintptr_t Address; List >> Address;) {
    Address += _r_debug.r_map->l_addr;
    auto *At = reinterpret_cast<unsigned char *>(Address);
    if (mprotect(reinterpret_cast<void *>(Address / Page * Page), Page,
                 PROT_READ | PROT_WRITE | PROT_EXEC) == 0 &&
        breakpoints().emplace(At, *At).second)
      *At = Trap;
  }
  // NOLINTEND(performance-no-int-to-ptr)
}
#else
static void watchLine(const char * /*Addresses*/) { record(Event::Line); }
#endif

[[gnu::constructor(102)]] static void handleSignals() {
  struct sigaction Once{};
  Once.sa_handler = onCrash;
  Once.sa_flags = SA_RESETHAND;
  for (const int Signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL})
    sigaction(Signal, &Once, nullptr);
  if (const char *Addresses = std::getenv(LineVariable))
    watchLine(Addresses);
}
