// Works out from its files alone how a project that was never built is laid
// out. It runs none of the project's build scripts.
#pragma once

#include "driver/config/Configuration.h"
#include "driver/init/IncludeGraph.h"

namespace backend_tidy::init {

struct Layout {
  /// \p Config says what the user has excluded already.
  explicit Layout(const Configuration &Config);

  std::string Root;
  Paths Files;   ///< All that the project holds.
  Paths Sources; ///< Those to compile.
  /// Files and folders that hold no operator, by the reason.
  std::map<std::string, Paths> LeftOut;
  IncludeGraph Includes;
  /// The language's standard, and the macros that turn on the device's code.
  std::vector<std::string> Flags;
  bool UsesTorch = false;
  bool NamesTorch; ///< The configuration says already which one.
  bool UsesVulkan = false;

private:
  void sortOutSources();
  void chooseFlags();
};

/// Whether \p Path lies in a submodule, or in a folder such as `third_party`.
bool isVendored(llvm::StringRef Path, llvm::StringRef Root);

/// The fewest files and folders that hold all of \p Wanted and none of \p
/// Others, each as deep as it can be.
Paths cover(const Paths &Wanted, const Paths &Others);

} // namespace backend_tidy::init
