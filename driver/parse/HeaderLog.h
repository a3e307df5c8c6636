// Follows the preprocessor through a file's preamble: which headers it reads,
// and what the macros that each one mentions mean to it.
#pragma once

#include "driver/config/Configuration.h"

#include "clang/Lex/PPCallbacks.h"
#include "llvm/ADT/StringMap.h"

#include <set>

namespace clang {
class Preprocessor;
} // namespace clang

namespace backend_tidy {

/// The bytes of comments and directives that \p Text opens with.
size_t preambleSize(llvm::StringRef Text);

/// What a header's text holds, whichever file includes it.
struct HeaderText {
  /// The identifiers in its code, each after its hash.
  std::vector<std::pair<uint64_t, std::string>> Words;
  /// Those in its conditional directives, each with its offset.
  std::vector<std::pair<size_t, std::string>> Tests;
  size_t Preamble = 0;
};
using HeaderTexts = llvm::StringMap<HeaderText>;

struct Header {
  std::string Path;
  size_t Bytes = 0;
  bool InProject = false;
  /// It includes a project header, directly or not, or is one.
  bool SeesProject = false;
  /// Its first inclusion comes before any code of the files that lead to it.
  bool IsAtTop = false;
  /// Set if a project file includes it: how to name it anywhere, as `<name>` or
  /// without quotes.
  std::string Spelling = {};
  /// By their positions in the log.
  std::vector<unsigned> Includes = {};
  /// The project's files whose macros it depends on.
  std::vector<unsigned> Needs = {};
};

struct Preamble {
  /// In the order of their first inclusion, after the main file.
  std::vector<Header> Headers;
  /// A hash for each project header, and for each library header that the
  /// project's macros bear on. Where two orders of inclusion give the same
  /// views, macros give each header the same tokens.
  std::set<uint64_t> Views;
  llvm::DenseMap<const clang::FileEntry *, unsigned> Positions;
};

std::unique_ptr<clang::PPCallbacks> logHeaders(clang::Preprocessor &Lexer,
                                               const Configuration &Config,
                                               HeaderTexts &Texts,
                                               Preamble &Into);

} // namespace backend_tidy
