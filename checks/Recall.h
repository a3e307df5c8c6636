// Tells which of a memo's records still hold for the program.
#pragma once

#include "checks/Investigation.h"
#include "checks/flow/Versions.h"

#include <mutex>

namespace backend_tidy {

/// All of it may be called from several threads at once.
class Recall {
public:
  Recall(const Subject &Whole, const Watchlist &Watched,
         const SearchOptions &Options);
  /// Drops the records that have long been of no use.
  ~Recall();

  /// Stands for a search that starts in \p F, and for what all searches share.
  [[nodiscard]] uint64_t keyOf(const flow::Function &F) const {
    return flow::Digest(Premises, Versions.of(F)).value();
  }
  [[nodiscard]] uint64_t keyOf(const WatchedSink &Sink) const;

  std::optional<std::vector<Conclusion>> find(uint64_t Key);
  void keep(uint64_t Key, std::vector<Conclusion> Reached,
            const flow::Search &By);

private:
  [[nodiscard]] uint64_t withCallers(const flow::Function &F) const;
  uint64_t ofWriters(const std::string &Key);

  const flow::Program &Code;
  Memo Unkept;
  Memo &Records;
  flow::Versions Versions;
  uint64_t Premises;
  llvm::DenseMap<uint64_t, const flow::Function *> ByName;
  llvm::StringMap<uint64_t> Writers;
  std::mutex Lock;
};

} // namespace backend_tidy
