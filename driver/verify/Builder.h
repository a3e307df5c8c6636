// Builds witnesses into a program, with as little of the project as they need.
#pragma once

#include "driver/verify/CompileJobs.h"
#include "driver/verify/Toolchain.h"
#include "driver/verify/Witness.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace backend_tidy::verify {

struct Executable {
  std::string Path;
  WitnessFile Source;
  /// The witnesses' own file comes first, and that of the stand-ins last.
  std::vector<Step> Compiled = {};
  Words LinkFlags = {};
  /// The symbols that nothing defines, and the source of their stand-ins.
  std::vector<std::string> Missing = {};
  std::string StandIns = {};
  /// The files that would define some of those, but do not compile.
  std::vector<std::string> LeftOut = {};
};

struct Attempt {
  Executable Recipe; ///< As far as it got.
  std::string Failure = {};
  /// The others may build without these.
  llvm::SmallPtrSet<const Witness *, 2> Blamed = {};
  /// A compiler or a library is missing, or the cache cannot be written.
  bool IsMachinesFault = false;
};

class Builder {
public:
  Builder(const Units &Project, const Toolchain &Tools, BuildCache &Cache,
          CompileJobs &Jobs)
      : Project(Project), Tools(Tools), Cache(Cache), Jobs(Jobs) {}

  /// All of \p Held are around one unit, and all or none are sanitized. May be
  /// called from several threads at once.
  Attempt build(llvm::ArrayRef<const Witness *> Held,
                llvm::ArrayRef<const ParsedUnit *> Also);

private:
  struct Building;

  void add(Building &Now, const Step &Compiles,
           const ParsedUnit *Like = nullptr);

  // Each returns false once the attempt has failed.
  bool start(Building &Now, llvm::ArrayRef<const ParsedUnit *> Also);
  /// Unless a stack must show its lines, the project's own object will do.
  bool include(Building &Now, const ParsedUnit *Added, bool NeedsLines);
  static bool awaitObjects(Building &Now);
  bool link(Building &Now, std::set<std::string> &Undefined);
  bool includeDefinitions(Building &Now,
                          const std::set<std::string> &Undefined);
  bool addStandIns(Building &Now, const std::set<std::string> &Undefined);

  const Units &Project;
  const Toolchain &Tools;
  BuildCache &Cache;
  CompileJobs &Jobs;
};

} // namespace backend_tidy::verify
