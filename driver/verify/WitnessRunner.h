// Runs a witness and its control, and judges what they did.
#pragma once

#include "driver/support/Scratch.h"
#include "driver/verify/Attribution.h"
#include "driver/verify/Builder.h"

namespace backend_tidy::verify {

struct WitnessResult {
  Evidence Seen;
  /// Other ways to call the same origin would add nothing.
  bool ReachedTheLine = false;
  bool IsMasked = false;
  bool Threw = false;
  /// What this machine lacks, if that is why it did not run.
  std::string Lacks = {};
  /// Equal for runs that get stuck in the same way; empty if no other recipe
  /// could help.
  std::string Failure = {};
  /// The key of the choice that was being carried out, if the call never began.
  std::string FailedStep = {};
  enum Stage : uint8_t {
    Unbuilt,
    InSetUp,
    InCall,
    Returned
  } Progress = Unbuilt;
  /// The operator and device that PyTorch found no kernel for, if any.
  std::pair<std::string, std::string> MissingKernel = {};
};

class WitnessRunner {
public:
  WitnessRunner(Attribution &Stacks, Scratch &Folders, const Limits &Within)
      : Stacks(Stacks), Folders(Folders), Within(Within) {}

  /// May be called from several threads at once.
  WitnessResult judge(const Executable &Built, const Witness &One);

private:
  struct Observation;
  static void take(const TraceRecord &Next, const Blame &Blamed,
                   const Witness &One, Observation &Seen);
  Observation observe(const Executable &Built, const Witness &One,
                      bool IsControl);
  void compareWithControl(const Executable &Built, const Witness &One,
                          Evidence &Seen);
  static void explainAbsence(const Observation &Run, const Executable &Built,
                             const Witness &One, WitnessResult &Out);

  Attribution &Stacks;
  Scratch &Folders;
  const Limits &Within;
};

} // namespace backend_tidy::verify
