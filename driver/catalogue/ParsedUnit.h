// A source file with its catalogue.
#pragma once

#include "driver/catalogue/Catalogue.h"
#include "driver/project/Database.h"

namespace backend_tidy::verify {

struct ParsedUnit {
  SourceFile File;
  std::shared_ptr<const Catalogue> Holds;
  bool HasErrors = false;
  /// The files that it reads, other than libraries' headers.
  std::vector<std::string> Inputs = {};
  /// Runs of `#include` lines that may be compiled before it without a change
  /// of meaning, the shortest first.
  std::vector<std::string> SharedIncludes = {};
  /// Another unit, whose source a witness includes before this one's.
  const ParsedUnit *Joined = nullptr;
  /// The headers of fixtures that its catalogue holds, and why one is missing.
  std::vector<std::string> Fixtures = {};
  std::string FixtureError = {};
};

} // namespace backend_tidy::verify
