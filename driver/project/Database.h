// Finds a project's source files and the flags to parse each with.
#pragma once

#include "driver/config/Configuration.h"
#include "driver/project/Torch.h"

#include "clang/Tooling/CompilationDatabase.h"

#include <set>

namespace backend_tidy {

struct SourceFile {
  std::string Path; ///< Canonical.
  std::string Directory;
  /// As the build runs it, with the configuration's changes.
  std::vector<std::string> Command;
  /// Why it may well fail to parse here. Such a failure only warns.
  std::string Doubt = {};
  /// It is no project file itself, but includes the project's source files.
  bool IsUnity = false;
};

/// Where flags come from, as the command line says.
struct FlagSource {
  std::string BuildFolder;
  /// If there are any, they are for every file.
  std::optional<std::vector<std::string>> Flags = {};
};

/// The database in \p BuildFolder, or else in or above \p Start.
llvm::Expected<std::string> findDatabase(llvm::StringRef Start,
                                         llvm::StringRef BuildFolder);

/// Whether `compile: files` stands in for a database that the project lacks.
bool usesConfiguredSources(const Configuration &Config);

class Database {
public:
  /// With no files, for a run on Python alone.
  explicit Database(const Configuration &Config) : Config(&Config) {}

  /// Source files among \p Paths and \p Changed, which are canonical, need no
  /// entry.
  static llvm::Expected<Database>
  open(const Configuration &Config, const FlagSource &From,
       llvm::ArrayRef<std::string> Paths,
       llvm::ArrayRef<std::string> Changed = {});

  /// The project's C and C++ files, in a fixed order. One that is built twice,
  /// with macros that it names set otherwise, is listed twice.
  [[nodiscard]] llvm::ArrayRef<SourceFile> files() const { return Files; }
  /// The number of entries that are not among those.
  [[nodiscard]] unsigned skipped() const { return Skipped; }
  /// The project's own among those, by the reason.
  [[nodiscard]] const std::map<std::string, std::set<std::string>> &
  omissions() const {
    return Omissions;
  }
  /// Whether any of the project's files has an entry of its own.
  [[nodiscard]] bool listsProjectFile() const { return Listed != 0; }
  /// For a file without an entry, flags taken from a similar file.
  [[nodiscard]] std::optional<SourceFile> infer(llvm::StringRef Path) const;

private:
  llvm::Error load(llvm::StringRef File, llvm::StringRef Start);
  void addSourcesUnder(llvm::StringRef Path);
  void addConfiguredSources();
  void add(const clang::tooling::CompileCommand &Entry);
  void addUnlisted(const std::string &Path, llvm::StringRef Doubt);
  void dropRepeats();
  /// Fails if the entries are for another copy of the tree that holds \p Start.
  llvm::Error requireOwnTree(llvm::StringRef File, llvm::StringRef Start) const;
  [[nodiscard]] SourceFile
  adjust(const clang::tooling::CompileCommand &Entry) const;

  const Configuration *Config;
  std::unique_ptr<clang::tooling::CompilationDatabase> Commands;
  std::optional<TorchInstallation> Torch;
  std::vector<SourceFile> Files;
  size_t Listed = 0;
  unsigned Skipped = 0;
  std::map<std::string, std::set<std::string>> Omissions;
};

} // namespace backend_tidy
