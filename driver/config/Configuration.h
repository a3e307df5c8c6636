// A project's configuration: the built-in tables, then its .backend-tidy.yaml.
#pragma once

#include "checks/models/Settings.h"
#include "checks/rules/Rules.h"
#include "driver/config/PathPattern.h"
#include "driver/support/Overlay.h"
#include "driver/support/Paths.h"

namespace backend_tidy {

/// The first is the usual one.
inline constexpr std::array<llvm::StringLiteral, 2> ConfigurationNames{
    ".backend-tidy.yaml", ".backend-tidy.yml"};

/// One way to compile some compute shaders.
struct KernelVariant {
  std::vector<PathPattern> Files;
  std::vector<std::string> Defines;
  std::vector<std::string> IncludeFolders; ///< From the first root.
  /// Specialization constants, by their ids.
  std::map<uint32_t, uint32_t> Constants;
};

struct Configuration {
  /// The project's code lies under these; patterns start from the first.
  std::vector<std::string> Roots;
  /// The version of the project's files that is analysed.
  Overlay Tree;
  std::string File; ///< The user's; empty if there is none.
  /// What of that file bears on a parse or a search, in a fixed form.
  std::string Text;
  bool FailsOnIncomplete = false;
  std::vector<const Rule *> Rules;
  model::Settings Settings;
  std::vector<PathPattern> Excluded;
  std::vector<PathPattern> MayFailToParse;
  /// What to parse if the first root has no compilation database.
  std::vector<PathPattern> SourceFiles;
  /// The PyTorch whose headers each command gets: `installed`, or a folder.
  std::string Torch;
  std::vector<std::string> AddedFlags;
  std::vector<model::NamePattern> RemovedFlags;
  std::vector<PathPattern> StubbedIncludes;
  std::vector<KernelVariant> Kernels;
  /// For witnesses. Their paths start from the first root.
  /// @{
  std::vector<std::string> Fixtures;
  std::vector<std::string> LinkFlags;
  /// @}

  /// The user's file, or else where it would be.
  [[nodiscard]] std::string settingsPath() const {
    return File.empty() ? joinPath(Roots.front(), ConfigurationNames.front())
                        : File;
  }
  [[nodiscard]] bool enables(llvm::StringRef RuleName) const;
  /// These take canonical paths.
  /// @{
  [[nodiscard]] bool isProjectFile(llvm::StringRef Path) const;
  [[nodiscard]] bool mayFailToParse(llvm::StringRef Path) const;
  /// Makes \p Path project code, if it lies outside the roots.
  void include(llvm::StringRef Path);
  /// @}
};

/// Reads \p File, or else the configuration in or above \p Start, if any.
llvm::Expected<Configuration> loadConfiguration(llvm::StringRef Start,
                                                llvm::StringRef File = "",
                                                Overlay Tree = {});

} // namespace backend_tidy
