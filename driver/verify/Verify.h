// Gives findings their verdicts, by running the code that they are about.
#pragma once

#include "driver/analysis/ProjectAnalysis.h"
#include "driver/support/Process.h"
#include "driver/verify/Units.h"

#include <optional>

namespace backend_tidy::verify {

struct Options {
  /// The user's tests, to run instead of witnesses.
  std::optional<std::string> Command;
  Words Libraries;
  std::string KeepFolder;
  Limits Within;
  bool FailsOnlyIfConfirmed = false;
  /// The installation or build folder, which holds the shim.
  std::string Prefix;
};

/// What kept a run from being a full one: a missing device or compiler, or a
/// command that failed.
using Shortfalls = std::vector<std::string>;

/// Builds and runs witnesses. \p Cache may be null.
llvm::Expected<Shortfalls> proveFindings(ProjectAnalysis &Whole,
                                         const ParseOptions &Parsing,
                                         const Options &Chosen,
                                         cache::Store *Cache);

/// Runs the user's command under the layer. A violation that no finding
/// explains becomes one, if its stack passes through one of \p Paths or has no
/// lines.
llvm::Expected<Shortfalls> watchCommand(ProjectAnalysis &Whole,
                                        const Configuration &Config,
                                        const Options &Chosen,
                                        llvm::ArrayRef<std::string> Paths,
                                        SourceText &Text);

} // namespace backend_tidy::verify
