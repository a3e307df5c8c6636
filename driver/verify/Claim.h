// A finding on its way to a verdict: which witness to try next, and why.
#pragma once

#include "driver/verify/WitnessRunner.h"

#include <list>

namespace backend_tidy::verify {

class Claim {
public:
  Claim(const Units &Project, Finding &Found, std::vector<Witness> First);

  /// The witnesses that are yet to be tried, the next one first.
  [[nodiscard]] const std::list<Witness> &waiting() const { return Waiting; }
  /// Takes the next witness off. Once those of its origin are used up, other
  /// recipes are tried for the one that has got furthest.
  void advance(WitnessResult Result, std::shared_ptr<const Executable> Built);

  Finding &Found;
  /// The most telling so far.
  std::optional<WitnessResult> Best;
  const Witness *BestWitness = nullptr;
  std::shared_ptr<const Executable> BestProgram;

private:
  void vary();
  std::list<Witness> variationsOf(const Witness &Failed,
                                  const WitnessResult &Result);

  const Units &Project;
  std::list<Witness> Waiting, Done;
  std::set<std::vector<std::string>> Written; ///< The lines of each.
  std::set<std::pair<const Origin *, std::string>> Failures;
  /// Of the origin at hand: those that failed in a new way, and are yet to be
  /// varied.
  std::vector<std::pair<const Witness *, WitnessResult>> Stuck;
  unsigned Generations = 0;
};

} // namespace backend_tidy::verify
