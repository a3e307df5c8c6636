// Keeps a file's findings through the keystrokes that cannot change them.
#pragma once

#include "checks/runner/RuleRunner.h"

namespace backend_tidy {

/// A file as the host has parsed it.
struct OpenFile {
  std::string Path;
  llvm::StringRef Text; ///< It may not be saved.
  Facts Own;
  unsigned Errors;
  /// Whether the facts cover the headers that it includes.
  bool IsWhole;
};

/// The last search of one file. \p Surroundings stands for all other input.
class LastResultCache {
public:
  LastResultCache(const OpenFile &Searched, uint64_t Surroundings);

  /// What it found, at today's places, if the code means the same or is
  /// half-typed.
  [[nodiscard]] std::optional<Results> carryTo(const OpenFile &Edited,
                                               uint64_t Surroundings) const;

  std::vector<Finding> Findings;
  std::set<Incomplete> Unchecked;

private:
  std::string Text;
  unsigned Errors;
  uint64_t Meaning, Surroundings;
};

} // namespace backend_tidy
