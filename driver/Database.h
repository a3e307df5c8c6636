// Finds a project's source files and the flags to parse each with.
#pragma once

#include "driver/Configuration.h"

#include "clang/Tooling/CompilationDatabase.h"

namespace backend_tidy {

struct SourceFile {
  std::string Path; ///< Canonical.
  std::string Directory;
  /// As the build runs it, with the configuration's changes.
  std::vector<std::string> Command;
};

/// Marks a folder that `verify --keep` has written, which is not project code.
inline constexpr llvm::StringLiteral ReproducerMarker = ".reproducer";

bool isSource(llvm::StringRef Path);
bool isHeader(llvm::StringRef Path);
/// Leaves out hidden folders, build folders and installed packages.
void forEachFileIn(llvm::StringRef Path,
                   llvm::function_ref<void(const std::string &)> Visit);

class Database {
public:
  /// With no files, for a run on Python alone.
  explicit Database(const Configuration &Config) : Config(&Config) {}

  /// Uses \p Flags if there are any; else the database in \p BuildFolder, or in
  /// or above the first of \p Paths, which are canonical.
  static llvm::Expected<Database>
  open(const Configuration &Config, llvm::ArrayRef<std::string> Paths,
       llvm::StringRef BuildFolder,
       const std::optional<std::vector<std::string>> &Flags);

  /// The project's C and C++ files, in a fixed order.
  [[nodiscard]] llvm::ArrayRef<SourceFile> files() const { return Files; }
  /// Entries that are not project code, or are in another language.
  [[nodiscard]] unsigned skipped() const { return Skipped; }
  /// For a file without an entry, flags taken from a similar file.
  [[nodiscard]] std::optional<SourceFile> infer(llvm::StringRef Path) const;

private:
  llvm::Error load(llvm::StringRef File, llvm::StringRef Start);
  void addSourcesUnder(llvm::StringRef Path);
  void add(const clang::tooling::CompileCommand &Entry);
  [[nodiscard]] SourceFile
  adjust(const clang::tooling::CompileCommand &Entry) const;

  const Configuration *Config;
  std::unique_ptr<clang::tooling::CompilationDatabase> Commands;
  std::vector<SourceFile> Files;
  unsigned Skipped = 0;
};

} // namespace backend_tidy
