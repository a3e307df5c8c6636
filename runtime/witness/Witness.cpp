// Runs one witness, and says what it saw.
#include "runtime/layer/DeadMemory.h"
#include "runtime/layer/Environment.h"
#include "runtime/layer/Inspection.h"
#include "runtime/layer/StructureTypes.h"
#include "runtime/trace/Trace.h"
#include "runtime/witness/Exit.h"

#include <backend-tidy/Shim.h>
#include <backend-tidy/Witness.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include <malloc.h>

using namespace backend_tidy;
using trace::Event;

enum Status : uint8_t { Returned, Violated, Inconclusive };

/// The project's own static constructors may create an instance.
[[gnu::constructor(101)]] static void start() {
  shim::enableLayer();
  shim::refuseInvalidCalls(true);
  layer::replaceRefusedCalls();
}

[[noreturn]] static void exitWith(Status Final) {
  std::fflush(nullptr);
  std::_Exit(Final);
}

void witness::exitIfViolated() {
  const std::vector<shim::Violation> Seen = shim::takeViolations();
  for (const shim::Violation &One : Seen)
    std::printf("violation: %s\n", One.Message);
  if (!Seen.empty())
    exitWith(Violated);
}

[[noreturn]] static void finish(Status Otherwise) {
  witness::exitIfViolated();
  std::puts("no violation");
  exitWith(Otherwise);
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

static bool HasBegun;

void witnessStep(const char *Name) { trace::record(Event::Step, 0, Name); }

void witnessRequireObject(const void *Object) {
  if (Object)
    return;
  trace::record(Event::Null);
  finish(Inconclusive);
}

void witnessBegin() {
  HasBegun = true;
  trace::record(Event::Begin);
}

void witnessEnd() {
  trace::record(Event::Return);
  finish(Returned);
}

void witnessFillNewMemory() {
  // The complement of this fills each block.
  mallopt(M_PERTURB, 0xFF);
}

void witnessReportDifference(const char *Description) {
  trace::record(Event::Violation, 0, "a result", trace::DifferenceCode,
                Description);
}

void witnessWatchStructureTypes() { layer::watchStructureTypes(); }

void witnessInspectObject(const char *Name, const void *Object,
                          unsigned long Bytes) {
  layer::checkObject(Name, Object, Bytes);
}

void witnessStandIn(const char *Function, int Kind) {
  if (Kind == WitnessReturns || (Kind == WitnessMayGuard && !HasBegun))
    return trace::record(Event::StandIn, 0, Function);
  trace::record(Event::Needed, 0, Function);
  std::printf("needed: %s\n", Function);
  finish(Inconclusive);
}

void *witnessRepair(const char *Function, const char *Type, void *Structure) {
  return const_cast<void *>(layer::repair(Function, Type, Structure));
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
