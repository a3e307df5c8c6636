#include "checks/runner/CallGraphScheduler.h"

#include "checks/engine/Fields.h"
#include "checks/runner/CoverageTracker.h"
#include "checks/runner/SearchRound.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {
namespace {

/// The first round starts at the sinks. Each further one starts at the writers
/// of the fields that the round before has ended in.
class CallGraphScheduler {
public:
  CallGraphScheduler(const ProgramContext &Context, const WatchedSinks &Watched,
                     const SearchOptions &Options, CoverageTracker &Tracker)
      : Context(Context), Sinks(Watched.Sinks), Tracker(Tracker),
        Known(Context, Watched, Tracker.versions(), Options.Earlier),
        Shared{Context, Options, Known, Sinks}, Totals(Sinks.size()) {
    std::ranges::stable_sort(Sinks, {},
                             [&](auto &Sink) { return Known.rankOf(Sink); });
  }

  void run(Results &Out) {
    for (const auto [Index, Sink] : enumerate(Sinks)) {
      Next.push_back(
          {static_cast<unsigned>(Index), Known.keyOf(Sink), {Sink.In}});
      SinksByKey[Next.back().Key] = Index;
    }
    while (!Next.empty()) {
      runRound();
      if (Next.empty())
        for (Obligation &Owed : std::exchange(Waiting, {}))
          follow(std::move(Owed));
    }
    for (const auto &[Sink, Total] : zip_equal(Sinks, Totals))
      report(Sink, std::move(Total), Out);
  }

private:
  void runRound() {
    // In an order that code elsewhere leaves alone.
    std::ranges::sort(Next, {}, [](const Obligation &Owed) {
      return std::tie(Owed.Sink, Owed.Lead);
    });
    Pending.clear();
    std::map<unsigned, unsigned> Passed;
    for (const Obligation &Owed : Next)
      Passed[Owed.Sink] = std::max(Passed[Owed.Sink], Owed.FieldsPassed);
    std::vector<Obligation> Met;
    Rounds.emplace_back(Shared, std::exchange(Next, {}))
        .run([&](RoundPart &In, const SinkResult &Reached) {
          const unsigned Sink = SinksByKey.at(Reached.Sink);
          SinkResult &Total = Totals[Sink];
          append_range(Total.Origins, Reached.Origins);
          append_range(Total.Reasons, Reached.Reasons);
          set_union(Total.Hints, Reached.Hints);
          append_range(Total.Cutoffs, Reached.Cutoffs);
          Total.Steps += Reached.Steps;
          set_union(Total.FieldsCut, Reached.FieldsCut);
          for (const Lead &One : Reached.Leads)
            Met.push_back(
                {.Sink = Sink,
                 .Key = Digest(In.Key, Reached.Sink, One.first, One.second)
                            .value(),
                 .Reader = &In,
                 .Lead = One,
                 .FieldsPassed = Passed[Sink] + 1});
        });
    for (Obligation &Owed : Met)
      schedule(std::move(Owed));
  }

  /// Of the readers that ask the same of a field, the first stands for all.
  /// Those that ask something else wait until the first has been followed to
  /// its end.
  void schedule(Obligation Owed) {
    const auto &[Field, Question] = Owed.Lead;
    const auto [Found, IsNew] = Writers.try_emplace(Field);
    if (IsNew)
      Found->second = writersOf(Context.Code, Field);
    std::set<uint64_t> &Questions = Asked[{Owed.Sink, Field}];
    if (Found->second.empty() || !Questions.insert(Question).second)
      return;
    Owed.Starts = Found->second;
    if (Questions.size() == 1)
      follow(std::move(Owed));
    else
      Waiting.push_back(std::move(Owed));
  }

  void follow(Obligation Owed) {
    SinkResult &Total = Totals[Owed.Sink];
    // Each is expected to cost what the earlier ones have on average. Those
    // that may not fit wait for a later round.
    unsigned &Ahead = Pending[Owed.Sink];
    const uint64_t Usual = Total.Steps / (Followed[Owed.Sink] - Ahead + 1);
    if (Ahead != 0 && Total.Steps + (Ahead * Usual) > budget::SinkSteps)
      return Waiting.push_back(std::move(Owed));
    if (Total.Steps > budget::SinkSteps ||
        Owed.FieldsPassed > budget::MaxFieldsPerPath ||
        ++Followed[Owed.Sink] > budget::MaxLeads ||
        (Rounds.size() > 1 && Total.Origins.size() > budget::EnoughOrigins)) {
      Total.Cutoffs.push_back(
          {IncompleteReason::FieldLimit, Owed.Reader->Members.front()->Where});
      Total.FieldsCut.insert(Owed.Lead.first);
      return;
    }
    ++Ahead;
    Owed.HasSetter = any_of(Owed.Starts, [&](const Function *Writer) {
      return isSetter(Context.Code, Shared.Models, *Writer, Owed.Lead.first);
    });
    Owed.Key = Digest(Owed.Key, Owed.HasSetter, Owed.Starts.size() > 1,
                      hasWrittenConstructor(Owed.Starts))
                   .value();
    Next.push_back(std::move(Owed));
  }

  void report(const WatchedSink &Sink, SinkResult Total, Results &Out) const {
    append_range(Out.Reasons, Total.Reasons);
    set_union(Out.Hints, Total.Hints);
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

  const ProgramContext &Context;
  std::vector<WatchedSink> Sinks;
  CoverageTracker &Tracker;
  SearchCacheValidator Known;
  SearchSetting Shared;
  DenseMap<uint64_t, unsigned> SinksByKey;
  std::vector<SinkResult> Totals;
  std::deque<SearchRound> Rounds;
  std::vector<Obligation> Next, Waiting;
  std::map<std::pair<unsigned, std::string>, std::set<uint64_t>> Asked;
  std::map<unsigned, unsigned> Followed; ///< The leads of each sink.
  std::map<unsigned, unsigned> Pending;  ///< Those of them in Next.
  StringMap<SmallVector<const Function *>> Writers;
};

} // namespace

void searchSinks(const ProgramContext &Context, const WatchedSinks &Watched,
                 const SearchOptions &Options, CoverageTracker &Tracker,
                 Results &Out) {
  if (!Watched.Sinks.empty())
    CallGraphScheduler(Context, Watched, Options, Tracker).run(Out);
}

} // namespace backend_tidy
