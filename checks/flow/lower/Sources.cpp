#include "checks/flow/lower/Sources.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace backend_tidy::flow {

const Sources::File &Sources::fileOf(SourceLocation FileLocation) {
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
