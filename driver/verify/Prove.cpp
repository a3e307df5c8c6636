// Tries each finding's witnesses in turn, until one confirms it.
#include "driver/project/FileKinds.h"
#include "driver/support/Progress.h"
#include "driver/verify/Claim.h"
#include "driver/verify/PythonWitness.h"
#include "driver/verify/Reparse.h"
#include "driver/verify/Reproducer.h"
#include "driver/verify/ShaderWitness.h"
#include "driver/verify/Stubs.h"

using namespace llvm;

namespace backend_tidy::verify {
namespace {

/// The witnesses around one unit share a program, as its headers cost the most.
struct Group {
  /// Those that the round at hand runs.
  std::vector<const Witness *> Wanted;
  /// Units whose kernels a run has asked for.
  SetVector<const ParsedUnit *> Kernels;
  std::shared_ptr<const Executable> Built;
  /// Why each of these is in no program, and how far its build has come.
  std::map<const Witness *,
           std::pair<WitnessResult, std::shared_ptr<const Executable>>>
      Unbuilt;
};

class Prover {
public:
  Prover(const Units &Project, Builder &Builds, WitnessRunner &Trials,
         ThreadPoolInterface &Workers)
      : Project(Project), Builds(Builds), Trials(Trials), Workers(Workers) {}

  void open(Finding &Found) {
    if (Expected<std::vector<Witness>> Written = writeWitnesses(Project, Found))
      Claims.emplace_back(Project, Found, std::move(*Written));
    else
      Found.Verified = {Verdict::NotRun, toString(Written.takeError())};
  }

  /// Tries the next witness of each claim. Returns false if none had one.
  bool runRound() {
    struct Try {
      Claim &For;
      WitnessResult Result = {};
      std::shared_ptr<const Executable> Built = {};
    };
    std::vector<Try> Tries;
    for (Claim &Open : Claims)
      if (!Open.waiting().empty()) {
        Tries.push_back({Open});
        groupOf(Open.waiting().front())
            .Wanted.push_back(&Open.waiting().front());
      }
    Status.show("building and running witnesses for " + Twine(Tries.size()) +
                " of " + Twine(Claims.size()) + " findings");
    for (Group &One : make_second_range(Groups))
      if (!One.Wanted.empty())
        Workers.async([&] { build(One); });
    Workers.wait();
    for (Try &One : Tries) {
      const Witness &Tried = One.For.waiting().front();
      const Group &Its = groupOf(Tried);
      One.Built = Its.Built;
      if (const auto Failed = Its.Unbuilt.find(&Tried);
          Failed != Its.Unbuilt.end())
        std::tie(One.Result, One.Built) = Failed->second;
      else
        Workers.async([&] { One.Result = Trials.judge(*One.Built, Tried); });
    }
    Workers.wait();
    Status.clear();
    for (Try &One : Tries)
      if (!retriesWithKernel(One.For.waiting().front(), One.Result,
                             One.Built.get()))
        One.For.advance(std::move(One.Result), std::move(One.Built));
    return !Tries.empty();
  }

  Expected<Shortfalls> finish(StringRef KeepFolder) {
    Shortfalls Lacking;
    for (Claim &Done : Claims) {
      Evidence &Seen = Done.Found.Verified.emplace(Done.Best->Seen);
      if (const std::string &Lacks = Done.Best->Lacks;
          !Lacks.empty() && !is_contained(Lacking, Lacks))
        Lacking.push_back(Lacks);
      if (!KeepFolder.empty() && Done.BestProgram)
        if (Error Failed =
                keepReproducer(KeepFolder, *Done.BestWitness, *Done.BestProgram,
                               Project.interceptions())
                    .moveInto(Seen.Reproducer))
          return Failed;
    }
    return Lacking;
  }

private:
  Group &groupOf(const Witness &One) {
    return Groups[{One.Around, One.isSanitized()}];
  }

  /// Afterwards each wanted witness is in the group's program, or is unbuilt.
  /// A new program also takes those that may be wanted later.
  void build(Group &Its) {
    const std::vector<const Witness *> Wanted = std::exchange(Its.Wanted, {});
    const auto IsSettled = [&](const Witness *One) {
      return Its.Unbuilt.contains(One) ||
             (Its.Built && is_contained(Its.Built->Source.Held, One));
    };
    while (!all_of(Wanted, IsSettled)) {
      std::vector<const Witness *> Held;
      for (const Claim &Open : Claims)
        for (const Witness &One : Open.waiting())
          if (One.Around == Wanted.front()->Around &&
              One.isSanitized() == Wanted.front()->isSanitized() &&
              !Its.Unbuilt.contains(&One))
            Held.push_back(&One);
      Attempt Made = Builds.build(Held, Its.Kernels.getArrayRef());
      const auto Recipe =
          std::make_shared<const Executable>(std::move(Made.Recipe));
      if (Made.Failure.empty()) {
        Its.Built = Recipe;
        return;
      }
      const bool IsOwnFault = !Made.Blamed.empty();
      for (const Witness *One : Held)
        if (!IsOwnFault || Made.Blamed.contains(One))
          Its.Unbuilt[One] = {
              {.Seen = {Verdict::NotRun, Made.Failure},
               .Lacks = Made.IsMachinesFault ? Made.Failure : "",
               .Failure = IsOwnFault ? "does not compile" : ""},
              IsOwnFault ? Recipe : nullptr};
    }
  }

  /// Only a static constructor refers to a kernel, so no linker asks for it.
  bool retriesWithKernel(const Witness &Tried, const WitnessResult &Result,
                         const Executable *Built) {
    Group &Its = groupOf(Tried);
    if (const ParsedUnit *Has = Project.registering(
            Result.MissingKernel.first, Result.MissingKernel.second);
        Has && Its.Kernels.insert(Has))
      Its.Built = nullptr;
    return !Result.MissingKernel.first.empty() && Built != Its.Built.get();
  }

  const Units &Project;
  Builder &Builds;
  WitnessRunner &Trials;
  ThreadPoolInterface &Workers;
  const Progress Status;
  std::deque<Claim> Claims;
  std::map<std::pair<const ParsedUnit *, bool>, Group> Groups;
};

} // namespace

static Error useStubs(ProjectAnalysis &Whole, const Configuration &Config,
                      const Options &Chosen, cache::Store &Entries) {
  if (Config.StubbedIncludes.empty())
    return Error::success();
  // A reproducer must outlast the cache.
  const std::string Stubs =
      Chosen.KeepFolder.empty()
          ? Entries.entry(Config.Roots.front() + Config.Text, ".stubs")
          : canonicalPath(".stubs", Chosen.KeepFolder);
  if (Error Failed = writeStubs(Stubs, Whole.Units, Config))
    return Failed;
  for (ParsedUnit &One : Whole.Units)
    One.File.Command.insert(One.File.Command.begin() + 1, "-idirafter" + Stubs);
  return Error::success();
}

static Error provePython(ArrayRef<Finding *> Findings, const Options &Chosen,
                         Scratch &Folders, ThreadPoolInterface &Workers) {
  std::vector<std::shared_future<PythonResult>> Jobs;
  for (const Finding *Found : Findings)
    Jobs.push_back(Workers.async(
        [&, Found] { return provePython(*Found, Chosen, Folders); }));
  Workers.wait();
  for (const auto &[Found, Job] : zip_equal(Findings, Jobs)) {
    Evidence &Seen = Found->Verified.emplace(Job.get().Seen);
    if (!Chosen.KeepFolder.empty() && !Seen.Called.empty())
      if (Error Failed =
              keepReproducer(Chosen.KeepFolder, *Found,
                             pythonWitnessCommand(Chosen), Job.get().Request)
                  .moveInto(Seen.Reproducer))
        return Failed;
  }
  return Error::success();
}

static Error proveShaders(ArrayRef<Finding *> Findings, const Options &Chosen,
                          Scratch &Folders, ThreadPoolInterface &Workers,
                          Shortfalls &Lacking) {
  std::vector<std::shared_future<ShaderResult>> Jobs;
  for (const Finding *Found : Findings)
    Jobs.push_back(Workers.async(
        [&, Found] { return proveShader(*Found, Chosen, Folders); }));
  Workers.wait();
  for (const auto &[Found, Job] : zip_equal(Findings, Jobs)) {
    const auto &[Result, Lacks, From, Arguments] = Job.get();
    Evidence &Seen = Found->Verified.emplace(Result);
    if (!Lacks.empty() && !is_contained(Lacking, Lacks))
      Lacking.push_back(Lacks);
    if (!Chosen.KeepFolder.empty() && From)
      if (Error Failed = keepReproducer(Chosen.KeepFolder, *Found, *From,
                                        shaderRunner(Chosen), Arguments)
                             .moveInto(Seen.Reproducer))
        return Failed;
  }
  return Error::success();
}

Expected<Shortfalls> proveFindings(ProjectAnalysis &Whole,
                                   const ParseOptions &Parsing,
                                   const Options &Chosen, cache::Store *Cache) {
  const Configuration &Config = Parsing.Config;
  Expected<std::vector<std::string>> Fixtures = findFixtures(Config);
  if (!Fixtures)
    return Fixtures.takeError();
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
  if (Error Failed = useStubs(Whole, Config, Chosen, Entries))
    return Failed;

  SmallVector<Finding *> Native;
  SmallVector<Finding *> Python;
  SmallVector<Finding *> Shaders;
  for (Finding &Found : Whole.Findings)
    (isInShader(Found)            ? Shaders
     : isPython(Found.Where.File) ? Python
                                  : Native)
        .push_back(&Found);
  Units Project(std::move(Whole.Units), Config.Settings);
  // Parsing forks, and so comes before any thread.
  Reparser Again(Project, Parsing, Cache);
  for (const Finding *Found : Native)
    Again.joinUnitsFor(*Found);
  SetVector<const ParsedUnit *> Around;
  if (!Fixtures->empty())
    for (const Finding *Found : Native)
      Around.set_union(unitsAround(Project, *Found));
  for (const ParsedUnit *One : Around)
    Again.addFixtures(Project.edit(*One), *Fixtures);

  BuildCache Products(Entries);
  const Toolchain Tools(Chosen.Prefix, Chosen.Libraries, Config);
  Attribution Stacks(Config, Whole.Calls);
  DefaultThreadPool Workers(hardware_concurrency(Parsing.Jobs));
  CompileJobs Jobs(Project, Products, Workers);
  Builder Builds(Project, Tools, Products, Jobs);
  WitnessRunner Trials(Stacks, **Folders, Chosen.Within);
  Prover All(Project, Builds, Trials, Workers);
  for (Finding *Found : Native)
    All.open(*Found);
  while (All.runRound())
    continue;
  if (Error Failed = provePython(Python, Chosen, **Folders, Workers))
    return Failed;
  Expected<Shortfalls> Lacking = All.finish(Chosen.KeepFolder);
  if (Lacking)
    if (Error Failed =
            proveShaders(Shaders, Chosen, **Folders, Workers, *Lacking))
      return Failed;
  return Lacking;
}

} // namespace backend_tidy::verify
