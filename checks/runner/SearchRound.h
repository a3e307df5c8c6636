// Takes obligations up the call graph, one component at a time.
#pragma once

#include "checks/ir/Components.h"
#include "checks/models/Libraries.h"
#include "checks/runner/SearchCacheValidator.h"
#include "checks/runner/SearchOptions.h"

namespace backend_tidy {

struct RoundPart;

/// What some functions owe to a sink: at first the function that holds it, and
/// then the writers of a field that a path to it reads.
struct Obligation {
  unsigned Sink;
  uint64_t Key; ///< Stands for it in the search cache.
  llvm::SmallVector<const flow::Function *> Starts;
  /// Past a field: where the round before has met it.
  RoundPart *Reader = nullptr;
  flow::Lead Lead = {};
  unsigned FieldsPassed = 0; ///< At most.
  bool HasSetter = false;    ///< As in Reading.
};

/// A component of the call graph that leads to the start of an obligation.
struct RoundPart {
  class SearchRound *Of;
  flow::Component Members;
  uint64_t Key = 0;
  llvm::SetVector<unsigned> Own; ///< The obligations that start in it.
  llvm::SetVector<RoundPart *> Callees;
  std::once_flag Concluded, Searched;
  std::vector<SinkResult> Conclusions;

  /// What its search leaves to callers and to writers, by sink.
  std::map<unsigned, std::vector<flow::SinkPath>> Open;
  std::map<std::pair<unsigned, flow::Lead>,
           std::pair<flow::SinkPath, flow::Term>>
      Leads;
  std::unique_ptr<flow::Terms> LeftTerms;
  std::deque<flow::SinkPath> Paths;
};

/// What all rounds share.
struct SearchSetting {
  const ProgramContext &Context;
  const SearchOptions &Options;
  SearchCacheValidator &Known;
  llvm::ArrayRef<WatchedSink> Sinks;
  const model::Libraries Models{Context.Configured, Context.Torch};
  flow::Summaries Callees{Context.Code, Models};
  std::mutex CostsLock = {};

  [[nodiscard]] unsigned jobs() const {
    return Options.Debug.Log ? 1 : Options.Jobs;
  }
};

/// Each component has terms and a solver of its own, so its result depends only
/// on its code, on what that calls, and on the obligations that start there.
class SearchRound {
public:
  SearchRound(SearchSetting &Shared, std::vector<Obligation> Owed);

  using Visitor = llvm::function_ref<void(RoundPart &, const SinkResult &)>;
  /// Hands over the results, those of the lightest components first.
  void run(Visitor Visit);

private:
  struct Session;

  const std::vector<SinkResult> &conclusionsOf(RoundPart &One);
  /// The search cache has no paths, so a part that leaves some is searched
  /// again.
  void requirePaths(RoundPart &One);
  bool leavesPaths(RoundPart &Callee);
  std::map<unsigned, flow::SinkQuery> queriesIn(RoundPart &One, Session &Run);
  flow::QueryResult runQuery(Session &Run, const WatchedSink &Sink,
                             const flow::SinkQuery &Wanted,
                             SinkChecker &Checker);
  std::vector<SinkResult> search(RoundPart &One);

  SearchSetting &Shared;
  std::vector<Obligation> Obligations;
  std::deque<RoundPart> Parts; ///< Callees first.
};

} // namespace backend_tidy
