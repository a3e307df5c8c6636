// What running the code has shown of a finding.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace backend_tidy {

/// From the least telling to the most.
enum class Verdict : uint8_t { NotRun, NotReproduced, Confirmed };

inline const char *nameOf(Verdict Reached) {
  return Reached == Verdict::Confirmed       ? "confirmed"
         : Reached == Verdict::NotReproduced ? "not-reproduced"
                                             : "not-run";
}

struct KernelCounts {
  std::string Name;
  uint32_t Invocations = 0;
  uint32_t Reads = 0;
  uint32_t Writes = 0;
  uint32_t OutOfRange = 0;
};

struct Evidence {
  Verdict Reached = Verdict::NotRun;
  /// What was seen, or else why nothing was and what would help.
  std::string Observed = {};
  std::string Called = {}; ///< The function, or the user's command.
  std::string Input = {};
  std::string Control = {}; ///< What a harmless input did, if one was tried.
  /// The fixtures and the stand-ins that the run used.
  std::vector<std::string> Setup = {};
  std::vector<KernelCounts> Kernels = {};
  std::string Reproducer = {}; ///< The script that `--keep` has left.
};

} // namespace backend_tidy
