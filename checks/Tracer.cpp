#include "checks/Tracer.h"

#include "checks/Accounting.h"
#include "checks/Recall.h"
#include "checks/Silence.h"
#include "checks/Threads.h"
#include "checks/flow/Adoption.h"
#include "checks/flow/Components.h"
#include "checks/model/Libraries.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {
namespace {

/// Those that are explained, for one sink in one search.
constexpr size_t MaxDeadEnds = 16;

/// A component of the call graph that leads to a sink.
struct Part {
  Component Members;
  std::vector<unsigned> Sinks; ///< Its own.
  SetVector<Part *> Callees;
  std::once_flag Concluded, Searched;
  std::vector<Conclusion> Conclusions;

  /// What its search leaves for its callers: the trails to each sink.
  std::map<unsigned, std::vector<const Trail *>> Open;
  /// For each sink, its own steps and those of its costliest chain of callees.
  std::map<unsigned, uint64_t> Steps;
  std::unique_ptr<Terms> OpenTerms;
  std::deque<Trail> Trails;
  /// Its world has seen their writers, and so have the trails.
  std::set<std::string> FieldsRead;
};

/// One search, with the world that it runs in.
struct Workbench {
  Workbench(const Subject &Whole, const Library &Models, const Part &In,
            std::deque<Trail> &Trails)
      : W(Whole.Code, Models), Solve(W.T, W.Limits.Solver),
        Asking{Whole, W, Solve},
        Callers(
            W, Solve, In.Members,
            [&Whole](const Function &F) {
              return !Whole.kernels(F).empty() || Whole.isEntryPoint(F);
            },
            Trails) {}

  World W;
  Solver Solve;
  Inquiry Asking;
  Search Callers;
};

class Tracer {
public:
  Tracer(const Subject &Whole, const Watchlist &Watched,
         const SearchOptions &Options, Accounting &Books)
      : Whole(Whole), Sinks(Watched.Sinks), Jobs(Options.Jobs),
        Explains(Options.Explained), Models(Whole.Configured, Whole.Torch),
        Books(Books), Known(Whole, Watched, Books.versions(), Options.Earlier) {
    std::ranges::stable_sort(Sinks, {},
                             [&](auto &Sink) { return Known.rankOf(Sink); });
    for (const auto [Index, Sink] : enumerate(Sinks))
      SinkByKey[Known.keyOf(Sink)] = Index;
    divide();
  }

  void run(Results &Out) {
    inParallel(Parts.size(), Jobs,
               [&](size_t Index) { conclusionsOf(Parts[Index]); });
    std::vector<std::vector<std::pair<Part *, const Conclusion *>>> BySink(
        Sinks.size());
    for (Part &One : Parts)
      for (const Conclusion &Reached : One.Conclusions)
        BySink[SinkByKey.at(Reached.Sink)].emplace_back(&One, &Reached);
    std::vector<Conclusion> Totals(Sinks.size());
    inParallel(Sinks.size(), Jobs, [&](size_t Index) {
      Totals[Index] = sumUp(Index, BySink[Index]);
    });
    for (const auto &[Sink, Total] : zip_equal(Sinks, Totals))
      report(Sink, std::move(Total), Out);
  }

private:
  void report(const WatchedSink &Sink, Conclusion Total, Results &Out) const {
    append_range(Out.Reasons, Total.Reasons);
    erase_if(Total.Cuts, [&](const Cut &Made) {
      return any_of(Total.Origins, [&](const Origin &From) {
        return From.Declared == Made.Suspect;
      });
    });
    Books.addCuts(Sink, Total.Cuts, Total.FieldsCut);
    if (Total.Origins.empty())
      return;
    for (Origin &From : Total.Origins) {
      From.InMacros = Sink.Made->InMacros;
      if (From.Steps.size() > 1)
        append_range(From.InMacros, macrosAroundFirstStep(From));
    }
    Out.Findings.push_back({.Rule = Sink.Rule.str(),
                            .Where = Sink.Made->Where,
                            .Function = Sink.In->name(),
                            .Origins = std::move(Total.Origins),
                            .FollowsPath = Sink.FollowsPath});
  }

  /// The memo leaves them out, as comments are no part of its keys.
  [[nodiscard]] std::vector<Location>
  macrosAroundFirstStep(const Origin &From) const {
    for (const Function &F : Whole.Code.functionsAt(From.Declared))
      for (const Call &Made : F.Calls)
        if (Made.Where == From.Steps.front() &&
            any_of(Whole.Code.reaches(Made, F), [&](const Function *Callee) {
              return is_contained(
                  map_range(Callee->Calls, std::mem_fn(&Call::Where)),
                  From.Steps[1]);
            }))
          return Made.InMacros;
    return {};
  }

  void divide() {
    const Program &Code = Whole.Code;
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

  const std::vector<Conclusion> &conclusionsOf(Part &One) {
    std::call_once(One.Concluded, [&] {
      if (auto Earlier = Known.find(Known.keyOf(*One.Members.front())))
        One.Conclusions = std::move(*Earlier);
      else
        std::call_once(One.Searched, [&] { One.Conclusions = search(One); });
    });
    return One.Conclusions;
  }

  /// The memo has no trails, so a callee that leaves some is searched again.
  bool leavesTrails(Part &Callee) {
    if (none_of(conclusionsOf(Callee),
                [](const Conclusion &Reached) { return Reached.IsOpen; }))
      return false;
    std::call_once(Callee.Searched, [&] { search(Callee); });
    return true;
  }

  /// For each sink that matters in \p One, or for \p Only that one.
  std::map<unsigned, Pursuit> pursuitsIn(Part &One, Workbench &Run,
                                         std::deque<Trail> &Trails,
                                         std::optional<unsigned> Only = {}) {
    std::map<unsigned, Pursuit> All;
    for (const unsigned Sink : One.Sinks)
      if (Only.value_or(Sink) == Sink)
        All.emplace(Sink, Pursuit{Sinks[Sink]});
    for (Part *Callee : One.Callees) {
      if (!leavesTrails(*Callee))
        continue;
      Run.Callers.FieldsRead.insert(Callee->FieldsRead.begin(),
                                    Callee->FieldsRead.end());
      Adoption Adopt(Run.W.T, *Callee->OpenTerms);
      for (const auto &[Sink, Open] : Callee->Open) {
        if (Only.value_or(Sink) != Sink)
          continue;
        Pursuit &Wanted =
            All.try_emplace(Sink, Pursuit{Sinks[Sink]}).first->second;
        Wanted.StepsBelow = std::max(Wanted.StepsBelow, Callee->Steps.at(Sink));
        for (const Trail *Way : Open) {
          Trail &Own = Trails.emplace_back(*Way);
          Own.restate(Adopt);
          Wanted.Arriving.push_back(&Own);
        }
      }
    }
    return All;
  }

  Conclusion conclude(Workbench &Run, unsigned Sink, const Pursuit &Wanted,
                      std::vector<Trail *> &Open) {
    const std::unique_ptr<Inquiry::Case> Case = Sinks[Sink].Make(Run.Asking);
    Traced Found = Run.Callers.trace(Wanted, *Case);
    std::vector<Note> Reasons;
    for (const DeadEnd &End : ArrayRef(Found.DeadEnds).take_front(MaxDeadEnds))
      for (Note &Reason : explain(End, Run.Asking, *Case))
        Reasons.emplace_back(std::move(Reason)).Message +=
            (" [" + Sinks[Sink].Rule + "]").str();
    Conclusion Reached{.Sink = Known.keyOf(Sinks[Sink]),
                       .Origins = std::move(Case->Origins),
                       .Steps = Found.Steps,
                       .Cuts = {Found.Cuts.begin(), Found.Cuts.end()},
                       .IsOpen = !Found.Open.empty(),
                       .Reasons = std::move(Reasons)};
    Reached.Leads = std::move(Found.Fields);
    if (!Reached.Cuts.empty())
      Reached.FieldsCut = Run.Callers.FieldsRead;
    Open = std::move(Found.Open);
    return Reached;
  }

  std::vector<Conclusion> search(Part &One) {
    // Before this world takes memory.
    for (Part *Callee : One.Callees)
      leavesTrails(*Callee);
    Workbench Run(Whole, Models, One, One.Trails);
    Run.W.Explains = Explains;
    const auto Pursuits = pursuitsIn(One, Run, One.Trails);
    for (const Pursuit &Wanted : make_second_range(Pursuits))
      Run.Callers.expect(Wanted);
    std::vector<Conclusion> All;
    All.reserve(Pursuits.size());
    std::map<unsigned, std::vector<Trail *>> Open;
    for (const auto &[Sink, Wanted] : Pursuits) {
      All.push_back(conclude(Run, Sink, Wanted, Open[Sink]));
      One.Steps[Sink] = Wanted.StepsBelow + All.back().Steps;
    }

    One.FieldsRead = Run.Callers.FieldsRead;
    One.OpenTerms = std::make_unique<Terms>();
    Adoption Adopt(*One.OpenTerms, Run.W.T);
    for (const auto &[Sink, Ways] : Open)
      for (Trail *Way : Ways) {
        Way->restate(Adopt);
        One.Open[Sink].push_back(Way);
      }
    erase_if(All, [](const Conclusion &C) {
      return C.Origins.empty() && C.Leads.empty() && C.Cuts.empty() &&
             !C.IsOpen && C.Reasons.empty();
    });
    Known.keep(Known.keyOf(*One.Members.front()), All, Run.Callers);
    return All;
  }

  Conclusion followField(unsigned Sink, Part &Reader, StringRef Field) {
    const uint64_t Key = Digest(Known.keyOf(*Reader.Members.front()),
                                Known.keyOf(Sinks[Sink]), Field)
                             .value();
    if (const auto Earlier = Known.find(Key))
      return Earlier->front();
    std::deque<Trail> Trails;
    Workbench Run(Whole, Models, Reader, Trails);
    Run.W.Explains = Explains;
    Pursuit Wanted = pursuitsIn(Reader, Run, Trails, Sink).at(Sink);
    Wanted.Field = Field;
    Run.Callers.expect(Wanted);
    std::vector<Trail *> Open;
    Conclusion Reached = conclude(Run, Sink, Wanted, Open);
    Known.keep(Key, {Reached}, Run.Callers);
    return Reached;
  }

  /// Joins what the parts have found, and follows the fields that they read,
  /// from the lightest reader on.
  Conclusion
  sumUp(unsigned Sink,
        MutableArrayRef<std::pair<Part *, const Conclusion *>> Each) {
    std::ranges::sort(Each, {}, [&](const auto &One) {
      const Function &F = *One.first->Members.front();
      return std::pair(Log2_32(Whole.Code.weight(F)), F.Index);
    });
    Conclusion Total;
    const auto Add = [&](const Conclusion &Reached) {
      append_range(Total.Origins, Reached.Origins);
      append_range(Total.Reasons, Reached.Reasons);
      append_range(Total.Cuts, Reached.Cuts);
      set_union(Total.FieldsCut, Reached.FieldsCut);
    };
    for_each(make_pointee_range(make_second_range(Each)), Add);
    for (const auto &[Reader, Reached] : Each)
      for (const std::string &Field : Reached->Leads)
        if (Total.Steps > Budget().Fields) {
          Total.Cuts.push_back(
              {GapKind::StepBudget, Reader->Members.front()->Where});
          Total.FieldsCut.insert(Field);
        } else {
          const Conclusion Further = followField(Sink, *Reader, Field);
          Add(Further);
          Total.Steps += Further.Steps;
        }
    return Total;
  }

  const Subject &Whole;
  std::vector<WatchedSink> Sinks;
  unsigned Jobs;
  bool Explains;
  const model::Libraries Models;
  Accounting &Books;
  Recall Known;
  DenseMap<uint64_t, unsigned> SinkByKey;
  std::deque<Part> Parts; ///< Callees first.
};

} // namespace

void traceSinks(const Subject &Whole, const Watchlist &Watched,
                const SearchOptions &Options, Accounting &Books, Results &Out) {
  if (!Watched.Sinks.empty())
    Tracer(Whole, Watched, Options, Books).run(Out);
}

} // namespace backend_tidy
