// The one analysis of a file in clang-tidy or clangd, which all checks share.
#pragma once

#include "checks/runner/RuleRunner.h"
#include "driver/config/Configuration.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace backend_tidy {

/// clangd parses a file after each edit, and skips the bodies in its headers.
enum class Host : uint8_t { ClangTidy, Clangd };

class FileAnalysis {
public:
  FileAnalysis(clang::Preprocessor &Lexer, Host In);

  /// The host makes a file's checks together, and destroys them together.
  static std::shared_ptr<FileAnalysis> of(clang::Preprocessor &Lexer, Host In);

  void enable(const Rule &R);
  /// What this file shows, each finding at its place in it.
  const Results &results(clang::ASTContext &AST);

  /// What is wrong with the configuration, until a check has said so.
  std::string Fault;

private:
  Results analyse(clang::ASTContext &AST);
  [[nodiscard]] std::vector<Finding> byPlaceInFile(const Finding &Found) const;

  Host In;
  std::string MainFile;
  /// The project's files in this translation unit.
  llvm::StringSet<> Read;
  Configuration Config;
  flow::Sources::FileTest IsProjectFile;
  std::optional<flow::Sources> Files;
  std::vector<const Rule *> Enabled;
  std::optional<Results> Shown;
};

} // namespace backend_tidy
