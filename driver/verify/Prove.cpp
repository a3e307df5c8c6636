// Tries each finding's witnesses in turn, until one confirms it.
#include "driver/verify/Reproducer.h"
#include "driver/verify/Stubs.h"
#include "driver/verify/Verify.h"
#include "driver/verify/WitnessRunner.h"

using namespace llvm;

namespace backend_tidy::verify {
namespace {

/// A finding on its way to a verdict.
struct Claim {
  Finding *Found;
  std::vector<Witness> Witnesses;
  size_t Next = 0;
  std::optional<WitnessResult> Best = {};
  const Witness *BestWitness = nullptr;
  std::shared_ptr<const Executable> BestProgram = {};
};

/// The witnesses around one unit share a program, as its headers cost the most.
struct Group {
  std::vector<const Witness *> Held;
  /// Units whose kernels a run has asked for.
  SetVector<const ParsedUnit *> Kernels;
  std::shared_ptr<const Executable> Built;
};

class Prover {
public:
  Prover(const Units &Project, Builder &Builds, WitnessRunner &Trials,
         ThreadPoolInterface &Workers)
      : Project(Project), Builds(Builds), Trials(Trials), Workers(Workers) {}

  void open(Finding &Found) {
    Expected<std::vector<Witness>> Written = writeWitnesses(Project, Found);
    if (!Written) {
      Found.Verified = {Verdict::NotRun, toString(Written.takeError())};
      return;
    }
    for (const Witness &One :
         Claims.emplace_back(Claim{&Found, std::move(*Written)}).Witnesses)
      Groups[One.Around].Held.push_back(&One);
  }

  /// Tries the next witness of each claim. Returns false if none had one.
  bool runRound() {
    struct Try {
      Claim &For;
      std::shared_ptr<const Executable> Built;
      WitnessResult Result = {};
    };
    std::vector<Try> Tries;
    for (Claim &Open : Claims)
      if (Open.Next < Open.Witnesses.size())
        Tries.push_back({Open, build(Open.Witnesses[Open.Next])});
    for (Try &One : Tries) {
      const Witness &Tried = One.For.Witnesses[One.For.Next];
      if (const auto Failed = Unbuilt.find(&Tried); Failed != Unbuilt.end())
        One.Result = Failed->second;
      else
        Workers.async([&] { One.Result = Trials.judge(*One.Built, Tried); });
    }
    Workers.wait();
    for (Try &One : Tries)
      advance(One.For, std::move(One.Result), std::move(One.Built));
    return !Tries.empty();
  }

  Expected<Shortfalls> finish(StringRef KeepFolder) {
    Shortfalls Lacking;
    for (Claim &Done : Claims) {
      Evidence &Seen = Done.Found->Verified.emplace(Done.Best->Seen);
      if (const std::string &Lacks = Done.Best->Lacks;
          !Lacks.empty() && !is_contained(Lacking, Lacks))
        Lacking.push_back(Lacks);
      if (!KeepFolder.empty() && Done.BestProgram)
        if (Error Failed =
                keepReproducer(KeepFolder, *Done.BestWitness, *Done.BestProgram,
                               Project.interceptions())
                    .moveInto(Seen.Reproducer))
          return createStringError("cannot keep a reproducer: " +
                                   toString(std::move(Failed)));
    }
    return Lacking;
  }

private:
  /// If \p Wanted is in Unbuilt afterwards, the result is at most a recipe.
  std::shared_ptr<const Executable> build(const Witness &Wanted) {
    Group &Its = Groups[Wanted.Around];
    while (!Its.Built && !Unbuilt.contains(&Wanted)) {
      Attempt Made = Builds.build(Its.Held, Its.Kernels.getArrayRef());
      auto Recipe = std::make_shared<const Executable>(std::move(Made.Recipe));
      if (Made.Failure.empty()) {
        Its.Built = Recipe;
        break;
      }
      erase_if(Its.Held, [&](const Witness *One) {
        if (Made.Blamed && Made.Blamed != One)
          return false;
        Unbuilt[One] = {.Seen = {Verdict::NotRun, Made.Failure},
                        .Lacks = Made.IsMachinesFault ? Made.Failure : ""};
        Recipes[One] = Made.Blamed ? Recipe : nullptr;
        return true;
      });
    }
    return Unbuilt.contains(&Wanted) ? Recipes[&Wanted] : Its.Built;
  }

  void advance(Claim &Open, WitnessResult Result,
               std::shared_ptr<const Executable> Built) {
    const Witness &Tried = Open.Witnesses[Open.Next];
    // Only a static constructor refers to a kernel, so no linker asks for it.
    Group &Its = Groups[Tried.Around];
    if (const ParsedUnit *Has = Project.registering(
            Result.MissingKernel.first, Result.MissingKernel.second);
        Has && Its.Kernels.insert(Has))
      Its.Built = nullptr;
    if (!Result.MissingKernel.first.empty() && Built != Its.Built)
      return;

    const auto IsPointless = [&](const Witness &Later) {
      return Result.Seen.Reached == Verdict::Confirmed ||
             (Later.From == Tried.From &&
              (Result.ReachedTheLine || (Later.IsAfterThrow && !Result.Threw)));
    };
    do
      ++Open.Next;
    while (Open.Next < Open.Witnesses.size() &&
           IsPointless(Open.Witnesses[Open.Next]));
    const auto Rank = [](const WitnessResult &Of) {
      return std::tuple(Of.Seen.Reached, Of.ReachedTheLine, Of.IsMasked);
    };
    if (Open.Best && Rank(*Open.Best) >= Rank(Result))
      return;
    Open.Best = std::move(Result);
    Open.BestWitness = &Tried;
    Open.BestProgram = std::move(Built);
  }

  const Units &Project;
  Builder &Builds;
  WitnessRunner &Trials;
  ThreadPoolInterface &Workers;
  std::deque<Claim> Claims;
  std::map<const ParsedUnit *, Group> Groups;
  std::map<const Witness *, WitnessResult> Unbuilt;
  std::map<const Witness *, std::shared_ptr<const Executable>> Recipes;
};

} // namespace

Expected<Shortfalls> proveFindings(ProjectAnalysis &Whole,
                                   const Configuration &Config,
                                   const Options &Chosen, unsigned Jobs,
                                   cache::Store *Cache) {
  if (Whole.Findings.empty())
    return Shortfalls();
  Expected<std::unique_ptr<Scratch>> Folders = Scratch::create();
  if (!Folders)
    return Folders.takeError();
  std::unique_ptr<cache::Store> Temporary;
  if (!Cache)
    if (Error Failed = cache::Store::open((*Folders)->folder(), /*Megabytes=*/0)
                           .moveInto(Temporary))
      return Failed;

  cache::Store &Entries = Cache ? *Cache : *Temporary;
  if (!Config.StubbedIncludes.empty()) {
    // A reproducer must outlast the cache.
    const std::string Stubs =
        Chosen.KeepFolder.empty()
            ? Entries.entry(Config.Roots.front() + Config.Text, ".stubs")
            : canonicalPath(".stubs", Chosen.KeepFolder);
    if (Error Failed = writeStubs(Stubs, Whole.Units, Config))
      return Failed;
    for (ParsedUnit &One : Whole.Units)
      One.File.Command.insert(One.File.Command.begin() + 1,
                              "-idirafter" + Stubs);
  }

  BuildCache Products(Entries);
  const Units Project(std::move(Whole.Units), Config.Settings);
  const Toolchain Tools(Chosen.Prefix, Chosen.Libraries);
  DefaultThreadPool Workers(hardware_concurrency(Jobs));
  Builder Builds(Project, Tools, Products, Workers);
  Attribution Stacks(Config, Whole.Calls);
  WitnessRunner Trials(Stacks, **Folders, Chosen.Within);
  Prover All(Project, Builds, Trials, Workers);
  for (Finding &Found : Whole.Findings)
    All.open(Found);
  while (All.runRound())
    continue;
  return All.finish(Chosen.KeepFolder);
}

} // namespace backend_tidy::verify
