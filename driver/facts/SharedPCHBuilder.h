// Finds shared PCHs in the cache, or builds each once.
#pragma once

#include "driver/facts/PCHChain.h"
#include "driver/support/Workers.h"

namespace backend_tidy {

class SharedPCHBuilder {
public:
  /// Gets the PCH, or the one below where it cannot be had.
  using Sequel = std::function<void(const PCHChain &)>;

  /// A file whose flags a PCH is built with, and their key.
  struct Flags {
    const SourceFile &Of;
    std::string Key;
  };

  SharedPCHBuilder(FactCache &Kept, Workers &Pool, const ParseOptions &Options)
      : Kept(Kept), Pool(Pool), Options(Options) {}

  void stack(const SharedPCH &Wanted, const PCHChain &On, const Flags &With,
             const Sequel &Then);
  /// As stack(), for a PCH of an earlier run, and those below it.
  void restore(const FactEntry &Old, const Flags &With, const Sequel &Then);

  const PCHChain Ground;

private:
  struct Building {
    PCHChain Own;
    bool IsDone = false;
    std::vector<Sequel> Waiting;
  };
  /// Whether \p Made leaves nothing to build.
  bool take(const FactEntry *Made, PCHChain &Into);
  static void release(Building &Work);

  FactCache &Kept;
  Workers &Pool;
  const ParseOptions &Options;
  std::map<std::string, Building> ByKey;
};

} // namespace backend_tidy
