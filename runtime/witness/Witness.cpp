// Runs one witness, and says what it saw.
#include "runtime/layer/Environment.h"
#include "runtime/layer/Inspection.h"
#include "runtime/trace/Trace.h"

#include <backend-tidy/Shim.h>
#include <backend-tidy/Witness.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

using namespace backend_tidy;
using trace::Event;

enum Status : uint8_t { Returned, Violated, Inconclusive };

/// The project's own static constructors may create an instance.
[[gnu::constructor(101)]] static void start() {
  shim::enableLayer();
  shim::refuseInvalidCalls(true);
}

[[noreturn]] static void finish(Status Otherwise) {
  const std::vector<shim::Violation> Seen = shim::takeViolations();
  for (const shim::Violation &One : Seen)
    std::printf("violation: %s\n", One.Message);
  if (Seen.empty())
    std::puts("no violation");
  std::fflush(nullptr);
  std::_Exit(Seen.empty() ? Otherwise : Violated);
}

/// Nothing catches on the witness's behalf, so the stack is never unwound.
static void onUncaught() {
  std::string What = "std::terminate was called";
  try {
    if (std::current_exception())
      throw;
  } catch (const std::exception &Thrown) {
    What = Thrown.what();
  } catch (...) {
    What = "an exception that is no std::exception";
  }
  What = What.substr(0, What.find('\n'));
  trace::record(Event::Uncaught, 0, {}, {}, What);
  std::printf("threw: %s\n", What.c_str());
  finish(Inconclusive);
}

int witnessMain(int Count, char **Arguments, const WitnessEntry *All) {
  std::set_terminate(onUncaught);
  try {
    shim::Device::shared();
    if (!layer::isInserted())
      throw std::runtime_error(layer::NotInserted);
  } catch (const std::exception &Missing) {
    // Not every witness needs one.
    trace::record(Event::NoDevice, 0, {}, {}, Missing.what());
    std::fprintf(stderr, "%s\n", Missing.what());
  }
  for (; All->Name; ++All)
    if (Count < 2 || std::string_view(All->Name) == Arguments[1]) {
      All->Run();
      witnessEnd();
    }
  std::fprintf(stderr, "there is no witness '%s'\n", Arguments[1]);
  return Inconclusive;
}

void witnessBegin() { trace::record(Event::Begin); }

void witnessEnd() {
  trace::record(Event::Return);
  finish(Returned);
}

void witnessInspect(const char *Function, const char *Type,
                    const void *Structure) {
  layer::inspect(Function, Type, Structure);
}

void witnessRequireNonzero(const char *Function, const char *Label,
                           const char *Vuid, long long Value) {
  const trace::StackId Where = trace::captureStack();
  const std::string Argument = Label + (" = " + std::to_string(Value));
  trace::record(Event::Call, Where, Function, {}, Argument);
  if (Value == 0)
    trace::record(Event::Violation, Where, Function,
                  *Vuid != '\0' ? Vuid : trace::ZeroCode,
                  Function + (" was called with " + Argument));
}
