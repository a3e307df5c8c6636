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
  /// Every path that Clang looked at, those that it did not find too.
  std::vector<std::string> Consulted;
};

struct ParseJob {
  const SourceFile &File;
  const Configuration &Config;
  const Analysis &Rules;
  /// Those that other files have provided, which are skipped.
  const llvm::StringSet<> &KnownBodies;
  bool WantsCatalogue;
};

/// May be called from several threads at once.
ParsedFile parse(const ParseJob &Wanted);

} // namespace backend_tidy
