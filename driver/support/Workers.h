// Does jobs in child processes, so that a crash costs one job and no more.
#pragma once

#include "llvm/Support/Error.h"

#include <functional>
#include <map>
#include <sys/types.h>

namespace backend_tidy {

/// It forks, so no other thread may run while it does.
class Workers {
public:
  using Work = std::function<std::string()>;
  /// Gets what the work returned, or how its process ended.
  using Sequel = std::function<void(llvm::Expected<std::string>)>;

  /// The priority of work that other work waits for.
  static constexpr uint64_t Urgent = ~uint64_t{0};

  explicit Workers(unsigned Limit) : Limit(Limit) {}

  /// Jobs with a higher \p Priority start first. A sequel may add further ones.
  void add(uint64_t Priority, Work InChild, Sequel InParent);
  void finish();

private:
  struct Running {
    pid_t Child;
    int Pipe;
    Sequel InParent;
    std::string Received = {};
  };
  void start(const Work &InChild, Sequel InParent);
  void receive();

  unsigned Limit;
  std::multimap<uint64_t, std::pair<Work, Sequel>, std::greater<>> Waiting;
  std::vector<Running> Active;
};

} // namespace backend_tidy
