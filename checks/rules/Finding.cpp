#include "checks/rules/Finding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

#include <set>

using namespace llvm;

namespace backend_tidy {

void forEachPlace(Origin &From, function_ref<void(Location &)> Visit) {
  Visit(From.Declared);
  for_each(From.Steps, Visit);
  for_each(make_first_range(From.Trigger.Checks), Visit);
  for (Note &Said : From.Notes)
    Visit(Said.Where);
  for (PlannedCall &Planned :
       concat<PlannedCall>(From.Trigger.Faulty, From.Trigger.Control))
    Visit(Planned.Declared);
}

static void joinOrigins(Finding &Found) {
  stable_sort(Found.Origins, [](const Origin &A, const Origin &B) {
    // Of two faults in one macro, one that no comment covers must stay.
    const auto Rank = [](const Origin &O) {
      return std::tuple(O.Steps.size(), O.InMacros.size(),
                        std::tie(O.Conditions, O.Declared, O.Steps, O.Message));
    };
    return Rank(A) < Rank(B);
  });
  std::set<Location> Seen;
  erase_if(Found.Origins,
           [&](const Origin &O) { return !Seen.insert(O.Declared).second; });
}

/// Names alone make a fingerprint, so that it survives moved code.
static void fingerprint(std::vector<Finding> &Findings) {
  StringMap<unsigned> Uses;
  const auto Make = [&](std::string Key) {
    if (const unsigned Earlier = Uses[Key]++)
      Key += "\n" + utostr(Earlier);
    return utohexstr(xxh3_64bits(Key), /*LowerCase=*/true, /*Width=*/16);
  };
  for (Finding &Found : Findings) {
    const std::string Sink = Found.Rule + "\n" + Found.Function + "\n";
    Found.Fingerprint = Make(Sink);
    for (Origin &From : Found.Origins)
      From.Fingerprint = Make(Sink + From.Function + "\n");
  }
}

void settle(std::vector<Finding> &Findings) {
  stable_sort(Findings, [](const Finding &A, const Finding &B) {
    return std::tie(A.Where, A.Rule) < std::tie(B.Where, B.Rule);
  });
  std::vector<Finding> Joined;
  for (Finding &Found : Findings) {
    if (Joined.empty() || Joined.back().Where != Found.Where ||
        Joined.back().Rule != Found.Rule)
      Joined.push_back(std::move(Found));
    else
      append_range(Joined.back().Origins, Found.Origins);
  }
  for_each(Joined, joinOrigins);
  fingerprint(Joined);
  Findings = std::move(Joined);
}

size_t dropOrigins(std::vector<Finding> &Findings,
                   function_ref<bool(const Finding &, const Origin &)> Goes) {
  for (Finding &Found : Findings)
    erase_if(Found.Origins,
             [&](const Origin &From) { return Goes(Found, From); });
  return std::erase_if(
      Findings, [](const Finding &Found) { return Found.Origins.empty(); });
}

void keepPathsThrough(std::vector<Finding> &Findings,
                      function_ref<bool(const std::string &)> Counts) {
  dropOrigins(Findings, [&](const Finding &, const Origin &From) {
    return none_of(From.Steps,
                   [&](const Location &Step) { return Counts(Step.File); });
  });
}

} // namespace backend_tidy
