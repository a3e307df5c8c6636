#include "checks/frontend/Sources.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace backend_tidy::flow {

Sources::Sources(Preprocessor &Lexer, FileTest IsProjectFile, std::string Root)
    : Manager(Lexer.getSourceManager()),
      IsProjectFile(std::move(IsProjectFile)), Root(std::move(Root)) {
  struct Watcher final : PPCallbacks {
    void SourceRangeSkipped(SourceRange Range,
                            SourceLocation /*Endif*/) override {
      Into->emplace(Range.getEnd(), Range.getBegin());
    }
    std::shared_ptr<Ranges> Into;
  };
  auto Made = std::make_unique<Watcher>();
  Made->Into = Skipped;
  Lexer.addPPCallbacks(std::move(Made));
}

Sources::File &Sources::fileOf(SourceLocation FileLocation) {
  const auto [Entry, IsNew] =
      Files.try_emplace(Manager.getFileID(FileLocation));
  File &Known = Entry->second;
  if (!IsNew)
    return Known;
  if (const OptionalFileEntryRef Ref =
          Manager.getFileEntryRefForID(Entry->first)) {
    Known.Path = Manager.getFileManager().getCanonicalName(*Ref);
    const bool HasSystemPragma =
        Manager.isInSystemHeader(Manager.getLocForEndOfFile(Entry->first)) &&
        !Manager.isInSystemHeader(Manager.getLocForStartOfFile(Entry->first));
    Known.InProject = !HasSystemPragma && IsProjectFile(*Ref);
  }
  return Known;
}

bool Sources::isInProject(SourceLocation Where) {
  return Where.isValid() && fileOf(Manager.getExpansionLoc(Where)).InProject;
}

Location Sources::locate(SourceLocation Where) {
  if (Where.isInvalid())
    return {};
  Where = Manager.getFileLoc(Where);
  return {fileOf(Where).Path, Manager.getSpellingLineNumber(Where),
          Manager.getSpellingColumnNumber(Where)};
}

StringRef Sources::relativePath(SourceLocation Where) {
  StringRef Path = fileOf(Manager.getExpansionLoc(Where)).Path;
  Path.consume_front(Root);
  return Path;
}

std::vector<Location> Sources::commentedExpansions(SourceLocation Where) {
  std::vector<Location> Places;
  if (!Where.isMacroID())
    return Places;
  for (;; Where = Manager.getImmediateExpansionRange(Where).getBegin()) {
    const SourceLocation Spelt = Manager.getSpellingLoc(Where);
    const auto [Id, Offset] = Manager.getDecomposedLoc(Spelt);
    const StringRef Text = Manager.getBufferData(Id);
    File &In = fileOf(Spelt);
    if (!In.HasNoLintBlock)
      In.HasNoLintBlock = Text.contains("NOLINTBEGIN");
    // From the start of the line above to the end of its own.
    const size_t Above = Text.rfind('\n', Text.rfind('\n', Offset)) + 1;
    if (!In.Path.empty() &&
        (*In.HasNoLintBlock ||
         Text.slice(Above, Text.find('\n', Offset)).contains("NOLINT")))
      Places.push_back(locate(Spelt));
    if (!Where.isMacroID())
      return Places;
  }
}

bool Sources::isSkipped(SourceLocation Where) const {
  const auto Next = Skipped->upper_bound(Where);
  return Next != Skipped->end() && Next->second <= Where;
}

Span Sources::span(SourceRange Range) const {
  const auto At = [&](SourceLocation Where) {
    return std::pair(Manager.getSpellingLineNumber(Where),
                     Manager.getSpellingColumnNumber(Where));
  };
  if (Range.isInvalid())
    return {};
  const CharSourceRange Written = Manager.getExpansionRange(Range);
  return {At(Written.getBegin()), At(Written.getEnd())};
}

} // namespace backend_tidy::flow
