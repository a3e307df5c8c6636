// The `check` command, and `verify`, which goes on to run what it finds.
#pragma once

#include "driver/cache/Store.h"
#include "driver/gate/Gate.h"
#include "driver/report/Report.h"
#include "driver/verify/Verify.h"

#include "llvm/Support/Error.h"

#include <optional>

namespace backend_tidy {

enum ExitStatus : uint8_t { Clean = 0, HasFindings = 1, Trouble = 2 };

struct Shard {
  unsigned Number; ///< From 1.
  unsigned Count;
};

struct CheckOptions {
  std::vector<std::string> Paths;
  FlagSource Flags;
  std::string Checks;
  std::string ConfigurationFile;
  std::string OutputFile;
  std::string CacheFolder; ///< Empty for none.
  unsigned CacheMegabytes = cache::UsualMegabytes;
  bool ParsesEveryBody = false;
  /// The share of the files to put into the cache, instead of a report.
  std::optional<Shard> Share = {};
  /// The line of the only path to explain, instead of a report.
  std::optional<unsigned> ExplainedLine = {};
  GateOptions Gating = {};
  Format Style = writeText;
  unsigned Jobs = 0; ///< 0 for one per core.
  bool AppliesFixes = false;
  /// For developers; each writes to standard error.
  bool DumpsIR = false, LogsSearch = false, WritesStatistics = false;
  /// If it is set, it overrides the configuration.
  std::optional<bool> FailsOnIncomplete = {};
  std::optional<verify::Options> Verifies = {};
};

/// A cache only saves time, so this warns and returns null if it fails.
std::unique_ptr<cache::Store> openCache(const std::string &Folder,
                                        unsigned Megabytes);

llvm::Expected<ExitStatus> check(const CheckOptions &Options);

} // namespace backend_tidy
