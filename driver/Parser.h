// Parses one source file with Clang, and gathers its facts.
#pragma once

#include "checks/Analysis.h"
#include "driver/Database.h"

#include "llvm/ADT/StringSet.h"

namespace backend_tidy {

struct ParsedFile {
  Facts Gathered;
  /// The first error, with its cure; none if the file parsed.
  std::optional<Gap> Failure;
  /// The project's files that were read.
  std::vector<std::string> Inputs;
  /// Names the function bodies in project headers that were parsed.
  std::vector<std::string> HeaderBodies;
};

/// Skips \p KnownBodies, which other files have provided. May be called from
/// several threads at once.
ParsedFile parse(const SourceFile &File, const Configuration &Config,
                 const Analysis &Rules, const llvm::StringSet<> &KnownBodies);

} // namespace backend_tidy
