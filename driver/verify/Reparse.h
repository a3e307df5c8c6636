// Parses units again as a witness's file will hold them: two together, or with
// the project's fixtures.
#pragma once

#include "checks/rules/Finding.h"
#include "driver/facts/ParseScheduler.h"
#include "driver/verify/Units.h"

namespace backend_tidy::verify {

/// The paths under `verify: fixtures`. Fails if one is no file.
llvm::Expected<std::vector<std::string>>
findFixtures(const Configuration &Config);

class Reparser {
public:
  Reparser(Units &Project, const ParseOptions &Options, cache::Store *Cache)
      : Project(Project), Options(Options), Kept(Cache, Options.Config) {}

  /// If no unit can make all the calls of any origin of \p Found, adds a pair
  /// of units that can.
  void joinUnitsFor(const Finding &Found);
  /// Gives \p Around the catalogue that it has with \p Headers after it. A
  /// header that does not compile there is left out, and the unit says why.
  void addFixtures(ParsedUnit &Around, llvm::ArrayRef<std::string> Headers);

private:
  /// Returns the first error, or else sets the catalogue.
  std::string parse(ParsedUnit &Unit);

  Units &Project;
  const ParseOptions &Options;
  FactCache Kept;
};

} // namespace backend_tidy::verify
