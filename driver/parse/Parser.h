// Parses one source file, or one shared PCH, and gathers its facts.
#pragma once

#include "checks/runner/RuleRunner.h"
#include "driver/catalogue/Catalogue.h"
#include "driver/project/Database.h"

namespace backend_tidy {

struct ParseJob {
  const SourceFile &File;
  const Configuration &Config;
  /// The path of a precompiled header to start from. What it holds is left out
  /// of the facts, unless a catalogue is wanted.
  std::string Base = {};
  /// If not empty, it is parsed instead of the file, and precompiled.
  std::string Headers = {};
  /// The missing headers that have counted as empty in the base.
  std::set<std::string> Stubs = {};
  bool WantsCatalogue = false;
  bool SkipsLibraryBodies = true;
};

struct ParsedFile {
  Facts Gathered;
  /// Only if it was asked for, and Clang could start on the file.
  std::shared_ptr<verify::Catalogue> Catalogue;
  /// The errors that the others follow from; none if the file parsed.
  std::vector<Incomplete> Failures;
  std::set<std::string> Stubs; ///< With those of the base.
  /// The files that were read.
  std::vector<std::string> Inputs;
  /// Every path that Clang looked at, those that it did not find too.
  std::vector<std::string> Consulted;
  std::vector<uint64_t> Views; ///< As in Preamble.
  llvm::SmallVector<char, 0> Precompiled;
};

/// It frees nothing, and is meant for a process of its own.
ParsedFile parse(const ParseJob &Wanted);

} // namespace backend_tidy
