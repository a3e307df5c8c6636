// Parses one source file with Clang, and gathers its facts.
#pragma once

#include "checks/Analysis.h"
#include "driver/Database.h"
#include "driver/verify/Catalogue.h"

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
  /// Only if it was asked for, and Clang could start on the file.
  std::shared_ptr<verify::Catalogue> Catalogue;
};

/// Skips \p KnownBodies, which other files have provided. May be called from
/// several threads at once.
ParsedFile parse(const SourceFile &File, const Configuration &Config,
                 const Analysis &Rules, const llvm::StringSet<> &KnownBodies,
                 bool WantsCatalogue);

} // namespace backend_tidy
