// Reads only the directives of files' preambles, far faster than a parse.
#pragma once

#include "driver/parse/Compilation.h"
#include "driver/parse/HeaderLog.h"

#include "clang/Lex/DependencyDirectivesScanner.h"

namespace backend_tidy {

/// For files of one working directory.
class Scanner {
public:
  Scanner(const Configuration &Config, llvm::StringRef Directory)
      : Config(Config), Clang(Directory, Config.Tree) {}

  /// A header that is read anew each time it is included gets no spelling.
  Preamble scan(const SourceFile &File);
  /// As they are spelt, those that count as empty too.
  std::set<std::string> missingHeaders(const SourceFile &File);

private:
  class Action;
  struct Directives {
    llvm::SmallVector<clang::dependency_directives_scan::Token, 0> Tokens;
    llvm::SmallVector<clang::dependency_directives_scan::Directive, 0> All;
    bool AreValid = false;
    std::unique_ptr<llvm::MemoryBuffer> Text;
    clang::OptionalFileEntryRef File;
  };

  const Configuration &Config;
  Compilation Clang;
  HeaderTexts Texts;
  std::map<const clang::FileEntry *, Directives> Known;
};

} // namespace backend_tidy
