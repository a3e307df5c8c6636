// Tells which of a search cache's records still hold for the program.
#pragma once

#include "checks/ir/Versions.h"
#include "checks/rules/FlowRuleContext.h"
#include "checks/runner/SearchCache.h"

#include <mutex>

namespace backend_tidy {

/// All of it may be called from several threads at once.
class SearchCacheValidator {
public:
  SearchCacheValidator(const ProgramContext &Context,
                       const WatchedSinks &Watched,
                       const flow::Versions &Versions, SearchCache *Earlier);
  /// Drops the records that have long been of no use.
  ~SearchCacheValidator();

  /// Stands for a search that starts in \p F, and for what all searches share.
  [[nodiscard]] uint64_t keyOf(const flow::Function &F) const {
    return flow::Digest(Premises, Versions.of(F)).value();
  }
  [[nodiscard]] uint64_t keyOf(const WatchedSink &Sink) const;
  /// Orders sinks in a way that moving their functions leaves alone.
  [[nodiscard]] auto rankOf(const WatchedSink &Sink) const {
    return std::tuple(nameOf(Sink.Rule), Versions.nameOf(*Sink.In),
                      Sink.Made->Position);
  }

  std::optional<std::vector<SinkResult>> find(uint64_t Key);
  void keep(uint64_t Key, std::vector<SinkResult> Reached);

private:
  const std::vector<Anchor> &anchorsAt(const Location &Where);
  /// Null unless they are all still there, and at one place.
  [[nodiscard]] const Location *placeOf(llvm::ArrayRef<Anchor> Anchors) const;

  const flow::Program &Code;
  SearchCache Unkept;
  SearchCache &Records;
  const flow::Versions &Versions;
  uint64_t Premises;
  llvm::DenseMap<uint64_t, const flow::Function *> ByVersion;
  /// Of the files that it has been asked about.
  std::map<std::string, std::map<Span::Point, std::vector<Anchor>>> ByPlace;
  std::mutex Lock;
};

} // namespace backend_tidy
