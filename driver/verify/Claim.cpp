#include "driver/verify/Claim.h"

using namespace llvm;

namespace backend_tidy::verify {

/// The variations of one witness share a build, and each costs a run.
constexpr size_t MaxVariationsOfOne = 10;
constexpr unsigned MaxGenerations = 4;

Claim::Claim(const Units &Project, Finding &Found, std::vector<Witness> First)
    : Found(Found), Project(Project), Waiting(std::move_iterator(First.begin()),
                                              std::move_iterator(First.end())) {
  for (const Witness &One : Waiting)
    Written.insert(One.Faulty.Lines);
}

/// Each changes one of the choices that were made before the failure, the
/// latest first.
std::list<Witness> Claim::variationsOf(const Witness &Failed,
                                       const WitnessResult &Result) {
  ArrayRef<Choice> Made = Failed.Faulty.Choices;
  if (const auto *Last =
          std::ranges::find(Made, Result.FailedStep, &Choice::Key);
      Last != Made.end())
    Made = Made.take_front(Last - Made.begin() + 1);
  std::list<Witness> All;
  for (unsigned Distance = 1; Distance <= MaxVariationsOfOne; ++Distance)
    for (const Choice &One : reverse(Made)) {
      if (One.Taken + Distance >= One.Count || All.size() == MaxVariationsOfOne)
        continue;
      Setting Varied = Failed.Chosen;
      Varied.Recipes[One.Key] = One.Taken + Distance;
      if (std::optional<Witness> Other = expectedToOptional(
              rewriteWitness(Project, Failed, std::move(Varied)));
          Other && Written.insert(Other->Faulty.Lines).second) {
        All.push_back(std::move(*Other));
      }
    }
  return All;
}

void Claim::vary() {
  std::ranges::stable_sort(Stuck, {},
                           [](const auto &One) { return One.second.Progress; });
  while (!Stuck.empty() && Generations < MaxGenerations) {
    std::list<Witness> More =
        variationsOf(*Stuck.back().first, Stuck.back().second);
    Stuck.pop_back();
    if (!More.empty()) {
      ++Generations;
      return Waiting.splice(Waiting.begin(), More);
    }
  }
  Stuck.clear();
}

void Claim::advance(WitnessResult Result,
                    std::shared_ptr<const Executable> Built) {
  Done.splice(Done.end(), Waiting, Waiting.begin());
  const Witness &Tried = Done.back();
  const auto IsSameOrigin = [&](const Witness &Later) {
    return Later.From == Tried.From;
  };
  // Those that are left stay alive, as a program that holds them names them.
  const auto IsPointless = [&](const Witness &Later) {
    return Result.Seen.Reached == Verdict::Confirmed ||
           (IsSameOrigin(Later) && Result.ReachedTheLine) ||
           (Later.IsAfterThrow && Tried.Chosen.Recipes.empty() &&
            !Tried.isSanitized() && IsSameOrigin(Later) && !Result.Threw);
  };
  for (auto Later = Waiting.begin(); Later != Waiting.end();)
    if (const auto One = Later++; IsPointless(*One))
      Done.splice(Done.begin(), Waiting, One);

  if (Result.ReachedTheLine || Result.Seen.Reached == Verdict::Confirmed)
    Stuck.clear();
  else if (Result.Lacks.empty() && !Result.Failure.empty() &&
           Failures.emplace(Tried.From, Result.Failure).second)
    Stuck.emplace_back(&Tried, Result);
  if (Waiting.empty() || !IsSameOrigin(Waiting.front()))
    vary();

  const auto Rank = [](const WitnessResult &Of) {
    return std::tuple(Of.Seen.Reached, Of.ReachedTheLine, Of.IsMasked,
                      Of.Progress);
  };
  if (Best && Rank(*Best) >= Rank(Result))
    return;
  Best = std::move(Result);
  BestWitness = &Tried;
  BestProgram = std::move(Built);
}

} // namespace backend_tidy::verify
