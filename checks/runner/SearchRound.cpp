#include "checks/runner/SearchRound.h"

#include "checks/runner/SilenceExplainer.h"
#include "checks/support/Threads.h"
#include "checks/symbolic/TermImporter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

/// The search of one component, with the context that it runs in.
struct SearchRound::Session {
  Session(SearchSetting &Shared, RoundPart &In)
      : Name(In.Members.front()->name()),
        Ctx(Shared.Context.Code, Shared.Models, Shared.Callees,
            Shared.Options.Explained.has_value(), Shared.Options.Debug.Log),
        Solve(Ctx.T, budget::SolverUnits), Asking{Shared.Context, Ctx, Solve},
        Callers(
            Ctx, Solve, In.Members,
            [this](const Function &F) { return Asking.isCalledFromOutside(F); },
            In.Paths) {}

  StringRef Name; ///< Of the component's first function.
  AnalysisContext Ctx;
  Solver Solve;
  QueryContext Asking;
  Search Callers;
};

SearchRound::SearchRound(SearchSetting &Shared, std::vector<Obligation> Owed)
    : Shared(Shared), Obligations(std::move(Owed)) {
  const Program &Code = Shared.Context.Code;
  std::vector<const Function *> Starts;
  DenseMap<const Function *, SmallVector<unsigned>> Starting;
  for (const auto [Index, One] : enumerate(Obligations))
    for (const Function *F : One.Starts) {
      Starts.push_back(F);
      Starting[F].push_back(Index);
    }
  std::vector<Component> Upwards = componentsOf(
      Code, Starts, [&](const Function &F) { return Code.callers(F); });
  DenseMap<const Function *, RoundPart *> Owners;
  for (Component &Members : reverse(Upwards)) {
    RoundPart &Added = Parts.emplace_back();
    Digest Key(Shared.Known.keyOf(*Members.front()));
    for (const auto [Position, F] : enumerate(Members)) {
      for (const Function *Callee : Code.callees(*F))
        if (RoundPart *Below = Owners.lookup(Callee);
            Below && Added.Callees.insert(Below))
          Key.add(Below->Key);
      for (const unsigned Index : Starting.lookup(F)) {
        Added.Own.insert(Index);
        Key.add(Position, Obligations[Index].Key);
      }
    }
    for (const Function *F : Members)
      Owners[F] = &Added;
    Added.Of = this;
    Added.Key = Key.value();
    Added.Members = std::move(Members);
  }
}

void SearchRound::run(Visitor Visit) {
  inParallel(Parts.size(), Shared.jobs(),
             [&](size_t Index) { conclusionsOf(Parts[Index]); });
  auto Sorted = to_vector(make_pointer_range(Parts));
  // Roughly by weight, so that a small edit leaves the order alone.
  std::ranges::sort(Sorted, {}, [&](const RoundPart *One) {
    const Function &F = *One->Members.front();
    return std::pair(Log2_32(Shared.Context.Code.weight(F)), F.Index);
  });
  for (RoundPart *One : Sorted)
    for (const SinkResult &Reached : One->Conclusions)
      Visit(*One, Reached);
}

const std::vector<SinkResult> &SearchRound::conclusionsOf(RoundPart &One) {
  std::call_once(One.Concluded, [&] {
    if (auto Earlier = Shared.Known.find(One.Key))
      One.Conclusions = std::move(*Earlier);
    else
      std::call_once(One.Searched, [&] { One.Conclusions = search(One); });
  });
  return One.Conclusions;
}

void SearchRound::requirePaths(RoundPart &One) {
  std::call_once(One.Searched, [&] { search(One); });
}

bool SearchRound::leavesPaths(RoundPart &Callee) {
  const bool Leaves = any_of(conclusionsOf(Callee),
                             [](const SinkResult &One) { return One.IsOpen; });
  if (Leaves)
    requirePaths(Callee);
  return Leaves;
}

std::map<unsigned, SinkQuery> SearchRound::queriesIn(RoundPart &One,
                                                     Session &Run) {
  std::map<unsigned, SinkQuery> All;
  const auto Adopt = [&](const SinkPath &Path, TermImporter &Import) {
    SinkPath &Own = One.Paths.emplace_back(Path);
    Own.restate([&](Term Foreign) { return Import(Foreign); });
    return &Own;
  };
  for (const unsigned Index : One.Own) {
    const Obligation &Owed = Obligations[Index];
    SinkQuery &Wanted = All[Owed.Sink];
    if (!Owed.Reader) {
      Wanted.From = Shared.Sinks[Owed.Sink];
      continue;
    }
    const auto &[Path, Field] = Owed.Reader->Leads.at({Owed.Sink, Owed.Lead});
    TermImporter Import(Run.Ctx.T, *Owed.Reader->LeftTerms);
    const SinkPath *Own = Adopt(Path, Import);
    Wanted.Readings.push_back(
        {Own, Import(Field), Owed.Starts, Owed.HasSetter});
  }
  for (RoundPart *Callee : One.Callees) {
    if (!leavesPaths(*Callee))
      continue;
    TermImporter Import(Run.Ctx.T, *Callee->LeftTerms);
    for (const auto &[Index, Open] : Callee->Open)
      for (const SinkPath &Path : Open)
        if (Run.Callers.isCalledWithin(*Path.In))
          All[Index].Arriving.push_back(Adopt(Path, Import));
  }
  return All;
}

QueryResult SearchRound::runQuery(Session &Run, const WatchedSink &Sink,
                                  const SinkQuery &Wanted,
                                  SinkChecker &Checker) {
  const DebugOutputs &Debug = Shared.Options.Debug;
  if (Debug.Log)
    *Debug.Log << "query in '" << Run.Name << "' for "
               << Sink.Made->Callee->Name << " on line "
               << Sink.Made->Where.Line << " [" << nameOf(Sink.Rule) << "]\n";
  const auto Start = std::chrono::steady_clock::now();
  const uint64_t Executed = Run.Callers.ExecutedSteps;
  const uint64_t Calls = Run.Solve.Calls;
  const uint64_t Z3Calls = Run.Solve.Z3Calls;
  QueryResult Found = Run.Callers.search(Wanted, Checker);
  if (Debug.Log)
    for (const Cutoff &One : Found.Cutoffs)
      *Debug.Log << "  cut off: " << nameOf(One.Kind) << ", line "
                 << One.Where.Line << '\n';
  if (Debug.Costs) {
    const std::scoped_lock Held(Shared.CostsLock);
    Debug.Costs->push_back(
        {Run.Name.str(),
         Found.Cutoffs.empty() ? std::nullopt
                               : std::optional(Found.Cutoffs.begin()->Kind),
         std::chrono::steady_clock::now() - Start,
         Run.Callers.ExecutedSteps - Executed, Found.Steps,
         Run.Solve.Calls - Calls, Run.Solve.Z3Calls - Z3Calls});
  }
  return Found;
}

/// Keeps the paths that outlast the terms \p From of the search of \p One.
static void keepPaths(RoundPart &One, const Terms &From,
                      const std::map<unsigned, QueryResult> &Results) {
  One.LeftTerms = std::make_unique<Terms>();
  TermImporter Import(*One.LeftTerms, From);
  const auto Keep = [&](SinkPath Path) {
    Path.restate([&](Term Foreign) { return Import(Foreign); });
    return Path;
  };
  for (const auto &[Index, Found] : Results) {
    for (const SinkPath *Path : Found.Open)
      One.Open[Index].push_back(Keep(*Path));
    for (const auto &[Lead, Read] : Found.Leads) {
      SinkPath Kept = Keep(*Read.Path);
      One.Leads[{Index, Lead}] = {std::move(Kept), Import(Read.Field)};
    }
  }
}

std::vector<SinkResult> SearchRound::search(RoundPart &One) {
  // Before this context takes memory.
  const auto Feeding = count_if(
      One.Callees, [&](RoundPart *Callee) { return leavesPaths(*Callee); });
  if (Feeding == 0 && One.Own.empty())
    return {};
  for (const unsigned Index : One.Own)
    if (RoundPart *Reader = Obligations[Index].Reader)
      Reader->Of->requirePaths(*Reader);

  Session Run(Shared, One);
  const auto Queries = queriesIn(One, Run);
  for (const SinkQuery &Wanted : make_second_range(Queries))
    Run.Callers.expect(Wanted);
  std::vector<SinkResult> All;
  std::map<unsigned, QueryResult> Results;
  for (const auto &[Index, Wanted] : Queries) {
    const WatchedSink &Sink = Shared.Sinks[Index];
    const std::unique_ptr<SinkChecker> Checker = Sink.Make(Run.Asking);
    QueryResult &Found = Results[Index] = runQuery(Run, Sink, Wanted, *Checker);
    SinkResult Reached{.Sink = Shared.Known.keyOf(Sink),
                       .Cutoffs = {Found.Cutoffs.begin(), Found.Cutoffs.end()},
                       .IsOpen = !Found.Open.empty(),
                       .Steps = Found.Steps};
    for (const DeadEnd &End :
         ArrayRef(Found.DeadEnds).take_front(budget::MaxDeadEnds)) {
      for (Note &Reason : explain(End, Run.Asking, *Checker))
        Reached.Reasons.emplace_back(std::move(Reason)).Message +=
            (" [" + nameOf(Sink.Rule) + "]").str();
      set_union(Reached.Hints, Checker->hintsFor(End.Path));
    }
    Reached.Origins = std::move(Checker->Origins);
    append_range(Reached.Leads, make_first_range(Found.Leads));
    if (!Reached.Cutoffs.empty())
      Reached.FieldsCut = std::move(Found.FieldsMet);
    if (Reached.IsOpen || !Reached.Origins.empty() || !Reached.Leads.empty() ||
        !Reached.Cutoffs.empty() || !Reached.Reasons.empty() ||
        Reached.Steps > budget::NotableSteps)
      All.push_back(std::move(Reached));
  }
  keepPaths(One, Run.Ctx.T, Results);
  Shared.Known.keep(One.Key, All);
  return All;
}

} // namespace backend_tidy
