// Builds witnesses into a program, with as little of the project as they need.
#pragma once

#include "driver/support/Progress.h"
#include "driver/verify/Toolchain.h"
#include "driver/verify/Witness.h"

#include "llvm/Support/ThreadPool.h"

namespace backend_tidy::verify {

struct Executable {
  std::string Path;
  WitnessFile Source;
  std::vector<Step> Compiled = {}; ///< The witnesses' own file first.
  Words LinkFlags = {};
};

struct Attempt {
  Executable Recipe; ///< As far as it got.
  std::string Failure = {};
  /// The others may build without this one.
  const Witness *Blamed = nullptr;
  /// A compiler or a library is missing, or the cache cannot be written.
  bool IsMachinesFault = false;
};

class Builder {
public:
  Builder(const Units &Project, const Toolchain &Tools, BuildCache &Cache,
          llvm::ThreadPoolInterface &Workers)
      : Project(Project), Tools(Tools), Cache(Cache), Workers(Workers) {}

  /// All of \p Held are around one unit.
  Attempt build(llvm::ArrayRef<const Witness *> Held,
                llvm::ArrayRef<const ParsedUnit *> Also);

private:
  struct Building;

  // Each returns false once the attempt has failed.
  bool start(Building &Now, llvm::ArrayRef<const ParsedUnit *> Also);
  static bool include(Building &Now, const ParsedUnit *Added);
  bool compile(Building &Now);
  bool link(Building &Now);

  const Units &Project;
  const Toolchain &Tools;
  BuildCache &Cache;
  llvm::ThreadPoolInterface &Workers;
  Progress Status;
};

} // namespace backend_tidy::verify
