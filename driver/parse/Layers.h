// Finds layers of precompiled headers in the cache, or builds each once.
#pragma once

#include "driver/parse/Footing.h"
#include "driver/system/Workers.h"

namespace backend_tidy {

class LayerBuilder {
public:
  /// Gets the layer, or the one below where it cannot be had.
  using Sequel = std::function<void(const Footing &)>;

  /// A file whose flags a layer is built with, and their key.
  struct Flags {
    const SourceFile &Of;
    std::string Key;
  };

  LayerBuilder(cache::Shelf &Kept, Workers &Pool, const HarvestOptions &Options)
      : Kept(Kept), Pool(Pool), Options(Options) {}

  void stack(const Layer &Wanted, const Footing &On, const Flags &With,
             const Sequel &Then);
  /// As stack(), for a layer of an earlier run, and those below it.
  void restore(const cache::Entry &Old, const Flags &With, const Sequel &Then);

  const Footing Ground;

private:
  struct Building {
    Footing Own;
    bool IsDone = false;
    std::vector<Sequel> Waiting;
  };
  /// Whether \p Made leaves nothing to build.
  bool take(const cache::Entry *Made, Footing &Into);
  static void release(Building &Work);

  cache::Shelf &Kept;
  Workers &Pool;
  const HarvestOptions &Options;
  std::map<std::string, Building> ByKey;
};

} // namespace backend_tidy
