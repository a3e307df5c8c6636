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
  Observation observe(const Executable &Built, const Witness &One,
                      bool IsControl);
  void compareWithControl(const Executable &Built, const Witness &One,
                          Evidence &Seen);
  static void explainAbsence(const Observation &Run, const Witness &One,
                             WitnessResult &Out);

  Attribution &Stacks;
  Scratch &Folders;
  const Limits &Within;
};

} // namespace backend_tidy::verify
