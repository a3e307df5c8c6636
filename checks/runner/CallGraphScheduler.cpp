#include "checks/runner/CallGraphScheduler.h"

#include "checks/ir/Components.h"
#include "checks/models/Libraries.h"
#include "checks/runner/CoverageTracker.h"
#include "checks/runner/SearchCacheValidator.h"
#include "checks/runner/SilenceExplainer.h"
#include "checks/support/Budget.h"
#include "checks/support/Threads.h"
#include "checks/symbolic/TermImporter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {
namespace {

/// A component of the call graph that leads to a sink.
struct Part {
  Component Members;
  std::vector<unsigned> Sinks; ///< Its own.
  SetVector<Part *> Callees;
  std::once_flag Concluded, Searched;
  std::vector<SinkResult> Conclusions;

  /// What its search leaves for its callers: the paths to each sink.
  std::map<unsigned, std::vector<const SinkPath *>> Open;
  /// For each sink, its own steps and those of its costliest chain of callees.
  std::map<unsigned, uint64_t> Steps;
  std::unique_ptr<Terms> OpenTerms;
  std::deque<SinkPath> Paths;
  /// Its context has seen their writers, and so have the paths.
  std::set<std::string> FieldsRead;
};

/// One search, with the context that it runs in.
struct SearchSession {
  SearchSession(const ProgramContext &Context, const Library &Models,
                const Part &In, bool Explains, raw_ostream *Log,
                std::deque<SinkPath> &Paths)
      : Name(In.Members.front()->name()),
        Ctx(Context.Code, Models, Explains, Log),
        Solve(Ctx.T, budget::SolverUnits), Asking{Context, Ctx, Solve},
        Callers(
            Ctx, Solve, In.Members,
            [&Context](const Function &F) {
              return !Context.kernels(F).empty() || Context.isEntryPoint(F);
            },
            Paths) {}

  StringRef Name; ///< Of the component's first function.
  AnalysisContext Ctx;
  Solver Solve;
  QueryContext Asking;
  Search Callers;
};

class CallGraphScheduler {
public:
  CallGraphScheduler(const ProgramContext &Context, const WatchedSinks &Watched,
                     const SearchOptions &Options, CoverageTracker &Tracker)
      : Context(Context), Sinks(Watched.Sinks), Debug(Options.Debug),
        Jobs(Debug.Log ? 1 : Options.Jobs), Explains(Options.Explained),
        Models(Context.Configured, Context.Torch), Tracker(Tracker),
        Known(Context, Watched, Tracker.versions(), Options.Earlier) {
    std::ranges::stable_sort(Sinks, {},
                             [&](auto &Sink) { return Known.rankOf(Sink); });
    for (const auto [Index, Sink] : enumerate(Sinks))
      SinkByKey[Known.keyOf(Sink)] = Index;
    divide();
  }

  void run(Results &Out) {
    inParallel(Parts.size(), Jobs,
               [&](size_t Index) { conclusionsOf(Parts[Index]); });
    std::vector<std::vector<std::pair<Part *, const SinkResult *>>> BySink(
        Sinks.size());
    for (Part &One : Parts)
      for (const SinkResult &Reached : One.Conclusions)
        BySink[SinkByKey.at(Reached.Sink)].emplace_back(&One, &Reached);
    std::vector<SinkResult> Totals(Sinks.size());
    inParallel(Sinks.size(), Jobs, [&](size_t Index) {
      Totals[Index] = sumUp(Index, BySink[Index]);
    });
    for (const auto &[Sink, Total] : zip_equal(Sinks, Totals))
      report(Sink, std::move(Total), Out);
  }

private:
  void report(const WatchedSink &Sink, SinkResult Total, Results &Out) const {
    append_range(Out.Reasons, Total.Reasons);
    erase_if(Total.Cutoffs, [&](const Cutoff &Made) {
      return any_of(Total.Origins, [&](const Origin &From) {
        return From.Declared == Made.HiddenOrigin;
      });
    });
    Tracker.addCutoffs(Sink, Total.Cutoffs, Total.FieldsCut);
    if (Total.Origins.empty())
      return;
    for (Origin &From : Total.Origins) {
      From.InMacros = Sink.Made->InMacros;
      if (From.Steps.size() > 1)
        append_range(From.InMacros, macrosAroundFirstStep(From));
    }
    Out.Findings.push_back({.Rule = nameOf(Sink.Rule).str(),
                            .Where = Sink.Made->Where,
                            .Function = Sink.In->name(),
                            .Origins = std::move(Total.Origins),
                            .FollowsPath = Sink.FollowsPath});
  }

  /// The search cache leaves them out, as comments are no part of its keys.
  [[nodiscard]] std::vector<Location>
  macrosAroundFirstStep(const Origin &From) const {
    for (const Function &F : Context.Code.functionsAt(From.Declared))
      for (const Call &Made : F.Calls)
        if (Made.Where == From.Steps.front() &&
            any_of(Context.Code.reaches(Made, F), [&](const Function *Callee) {
              return is_contained(
                  map_range(Callee->Calls, std::mem_fn(&Call::Where)),
                  From.Steps[1]);
            }))
          return Made.InMacros;
    return {};
  }

  void divide() {
    const Program &Code = Context.Code;
    const auto Starts =
        map_to_vector(Sinks, [](auto &Sink) { return Sink.In; });
    std::vector<Component> Upwards = componentsOf(
        Code, Starts, [&](const Function &F) { return Code.callers(F); });
    DenseMap<const Function *, Part *> Owners;
    for (Component &Members : reverse(Upwards)) {
      Part &Added = Parts.emplace_back();
      for (const Function *F : Members)
        for (const Function *Callee : Code.callees(*F))
          if (Part *Below = Owners.lookup(Callee))
            Added.Callees.insert(Below);
      for (const Function *F : Members)
        Owners[F] = &Added;
      Added.Members = std::move(Members);
    }
    for (const auto [Index, Sink] : enumerate(Sinks))
      Owners.at(Sink.In)->Sinks.push_back(Index);
  }

  const std::vector<SinkResult> &conclusionsOf(Part &One) {
    std::call_once(One.Concluded, [&] {
      if (auto Earlier = Known.find(Known.keyOf(*One.Members.front())))
        One.Conclusions = std::move(*Earlier);
      else
        std::call_once(One.Searched, [&] { One.Conclusions = search(One); });
    });
    return One.Conclusions;
  }

  /// The search cache has no paths, so a callee that leaves some is searched
  /// again.
  bool leavesPaths(Part &Callee) {
    if (none_of(conclusionsOf(Callee),
                [](const SinkResult &Reached) { return Reached.IsOpen; }))
      return false;
    std::call_once(Callee.Searched, [&] { search(Callee); });
    return true;
  }

  /// For each sink that matters in \p One, or for \p Only that one.
  std::map<unsigned, SinkQuery> queriesIn(Part &One, SearchSession &Run,
                                          std::deque<SinkPath> &Paths,
                                          std::optional<unsigned> Only = {}) {
    std::map<unsigned, SinkQuery> All;
    for (const unsigned Sink : One.Sinks)
      if (Only.value_or(Sink) == Sink)
        All.emplace(Sink, SinkQuery{Sinks[Sink]});
    for (Part *Callee : One.Callees) {
      if (!leavesPaths(*Callee))
        continue;
      Run.Callers.FieldsRead.insert(Callee->FieldsRead.begin(),
                                    Callee->FieldsRead.end());
      TermImporter Import(Run.Ctx.T, *Callee->OpenTerms);
      for (const auto &[Sink, Open] : Callee->Open) {
        if (Only.value_or(Sink) != Sink)
          continue;
        SinkQuery &Wanted =
            All.try_emplace(Sink, SinkQuery{Sinks[Sink]}).first->second;
        Wanted.StepsBelow = std::max(Wanted.StepsBelow, Callee->Steps.at(Sink));
        for (const SinkPath *Path : Open) {
          SinkPath &Own = Paths.emplace_back(*Path);
          Own.restate(Import);
          Wanted.Arriving.push_back(&Own);
        }
      }
    }
    return All;
  }

  QueryResult runQuery(SearchSession &Run, const WatchedSink &Sink,
                       const SinkQuery &Wanted, SinkChecker &Checker) {
    if (Debug.Log)
      *Debug.Log << "query in '" << Run.Name << "' for "
                 << Sink.Made->Callee->Name << " on line "
                 << Sink.Made->Where.Line
                 << (Wanted.Field.empty() ? "" : ", through the field ")
                 << Wanted.Field << " [" << nameOf(Sink.Rule) << "]\n";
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
      const std::scoped_lock Held(CostsLock);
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

  SinkResult conclude(SearchSession &Run, unsigned Sink,
                      const SinkQuery &Wanted, std::vector<SinkPath *> &Open) {
    const std::unique_ptr<SinkChecker> Checker = Sinks[Sink].Make(Run.Asking);
    QueryResult Found = runQuery(Run, Sinks[Sink], Wanted, *Checker);
    std::vector<Note> Reasons;
    for (const DeadEnd &End :
         ArrayRef(Found.DeadEnds).take_front(budget::MaxDeadEnds))
      for (Note &Reason : explain(End, Run.Asking, *Checker))
        Reasons.emplace_back(std::move(Reason)).Message +=
            (" [" + nameOf(Sinks[Sink].Rule) + "]").str();
    SinkResult Reached{.Sink = Known.keyOf(Sinks[Sink]),
                       .Origins = std::move(Checker->Origins),
                       .Steps = Found.Steps,
                       .Cutoffs = {Found.Cutoffs.begin(), Found.Cutoffs.end()},
                       .IsOpen = !Found.Open.empty(),
                       .Reasons = std::move(Reasons)};
    Reached.Leads = std::move(Found.Fields);
    if (!Reached.Cutoffs.empty())
      Reached.FieldsCut = Run.Callers.FieldsRead;
    Open = std::move(Found.Open);
    return Reached;
  }

  std::vector<SinkResult> search(Part &One) {
    // Before this context takes memory.
    for (Part *Callee : One.Callees)
      leavesPaths(*Callee);
    SearchSession Run(Context, Models, One, Explains, Debug.Log, One.Paths);
    const auto Queries = queriesIn(One, Run, One.Paths);
    for (const SinkQuery &Wanted : make_second_range(Queries))
      Run.Callers.expect(Wanted);
    std::vector<SinkResult> All;
    All.reserve(Queries.size());
    std::map<unsigned, std::vector<SinkPath *>> Open;
    for (const auto &[Sink, Wanted] : Queries) {
      All.push_back(conclude(Run, Sink, Wanted, Open[Sink]));
      One.Steps[Sink] = Wanted.StepsBelow + All.back().Steps;
    }

    One.FieldsRead = Run.Callers.FieldsRead;
    One.OpenTerms = std::make_unique<Terms>();
    TermImporter Import(*One.OpenTerms, Run.Ctx.T);
    for (const auto &[Sink, OpenPaths] : Open)
      for (SinkPath *Path : OpenPaths) {
        Path->restate(Import);
        One.Open[Sink].push_back(Path);
      }
    erase_if(All, [](const SinkResult &C) {
      return C.Origins.empty() && C.Leads.empty() && C.Cutoffs.empty() &&
             !C.IsOpen && C.Reasons.empty();
    });
    Known.keep(Known.keyOf(*One.Members.front()), All, Run.Callers);
    return All;
  }

  SinkResult followField(unsigned Sink, Part &Reader, StringRef Field,
                         bool HasOrigin) {
    const uint64_t Key = Digest(Known.keyOf(*Reader.Members.front()),
                                Known.keyOf(Sinks[Sink]), Field, HasOrigin)
                             .value();
    if (const auto Earlier = Known.find(Key))
      return Earlier->front();
    std::deque<SinkPath> Paths;
    SearchSession Run(Context, Models, Reader, Explains, Debug.Log, Paths);
    SinkQuery Wanted = queriesIn(Reader, Run, Paths, Sink).at(Sink);
    Wanted.Field = Field;
    Wanted.HasOrigin = HasOrigin;
    Run.Callers.expect(Wanted);
    std::vector<SinkPath *> Open;
    SinkResult Reached = conclude(Run, Sink, Wanted, Open);
    Known.keep(Key, {Reached}, Run.Callers);
    return Reached;
  }

  /// Joins what the parts have found, and follows the fields that they read,
  /// from the lightest reader on.
  SinkResult
  sumUp(unsigned Sink,
        MutableArrayRef<std::pair<Part *, const SinkResult *>> Each) {
    std::ranges::sort(Each, {}, [&](const auto &One) {
      const Function &F = *One.first->Members.front();
      return std::pair(Log2_32(Context.Code.weight(F)), F.Index);
    });
    SinkResult Total;
    const auto Add = [&](const SinkResult &Reached) {
      append_range(Total.Origins, Reached.Origins);
      append_range(Total.Reasons, Reached.Reasons);
      append_range(Total.Cutoffs, Reached.Cutoffs);
      set_union(Total.FieldsCut, Reached.FieldsCut);
    };
    for_each(make_pointee_range(make_second_range(Each)), Add);
    uint64_t SinceOrigin = 0;
    for (const auto &[Reader, Reached] : Each)
      for (const std::string &Field : Reached->Leads)
        if (Total.Steps > budget::FieldSteps ||
            SinceOrigin >= budget::FurtherOriginSteps) {
          Total.Cutoffs.push_back(
              {IncompleteReason::StepBudget, Reader->Members.front()->Where});
          Total.FieldsCut.insert(Field);
        } else {
          const SinkResult Further =
              followField(Sink, *Reader, Field, !Total.Origins.empty());
          Add(Further);
          Total.Steps += Further.Steps;
          SinceOrigin += Total.Origins.empty() ? 0 : Further.Steps;
        }
    return Total;
  }

  const ProgramContext &Context;
  std::vector<WatchedSink> Sinks;
  DebugOutputs Debug;
  std::mutex CostsLock;
  unsigned Jobs;
  bool Explains;
  const model::Libraries Models;
  CoverageTracker &Tracker;
  SearchCacheValidator Known;
  DenseMap<uint64_t, unsigned> SinkByKey;
  std::deque<Part> Parts; ///< Callees first.
};

} // namespace

void searchSinks(const ProgramContext &Context, const WatchedSinks &Watched,
                 const SearchOptions &Options, CoverageTracker &Tracker,
                 Results &Out) {
  if (!Watched.Sinks.empty())
    CallGraphScheduler(Context, Watched, Options, Tracker).run(Out);
}

} // namespace backend_tidy
