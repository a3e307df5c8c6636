#include "driver/gate/BaselineKey.h"

#include "driver/project/FileKinds.h"
#include "driver/project/SourceText.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace backend_tidy {

/// The tokens from \p Where to the end of the first list of arguments.
static std::string codeAt(const Location &Where, SourceText &Text) {
  using namespace clang;
  const StringRef Rest = Text.from(Where);
  const LangOptions Language;
  Lexer Raw(SourceLocation(), Language, Rest.begin(), Rest.begin(), Rest.end());
  std::string Code;
  int Depth = 0;
  for (Token Next;;) {
    Raw.LexFromRawLexer(Next);
    if (Next.is(tok::eof) ||
        (Depth == 0 && Next.isOneOf(tok::semi, tok::l_brace, tok::hash)) ||
        (Depth == 0 && Next.isAtStartOfLine() && !Code.empty() &&
         isPython(Where.File)))
      return Code;
    Code.append(Raw.getBufferLocation() - Next.getLength(), Next.getLength());
    Depth += Next.is(tok::l_paren) ? 1 : 0;
    if (Next.is(tok::r_paren) && --Depth <= 0)
      return Code;
  }
}

std::vector<BaselineKey> baselineKeysOf(ArrayRef<Finding> Findings,
                                        SourceText &Text) {
  std::vector<BaselineKey> All;
  for (const Finding &Found : Findings)
    for (const Origin &From : Found.Origins) {
      const uint32_t Code = xxh3_64bits(codeAt(Found.Where, Text) + "\n" +
                                        codeAt(From.Steps.front(), Text));
      All.push_back({From.Fingerprint,
                     utohexstr(Code, /*LowerCase=*/true, /*Width=*/8),
                     Found.Rule, Found.Function, From.Function, Found.Where});
    }
  return All;
}

static std::string byNames(const BaselineKey &One) {
  return One.Rule + "\n" + One.Sink + "\n" + One.Origin + "\n";
}

static std::string byCode(const BaselineKey &One) {
  return byNames(One) + One.Code;
}

static std::string byFile(const BaselineKey &One) {
  return byCode(One) + One.Where.File;
}

/// For code that has moved to another namespace, class or Python module.
static std::string byLastNames(const BaselineKey &One) {
  const auto Last = [](StringRef Name) {
    return Name.contains('.') ? Name.split('.').second
                              : Name.substr(Name.rfind(':') + 1);
  };
  return (One.Rule + "\n" + Last(One.Sink) + "\n" + Last(One.Origin) + "\n" +
          One.Code)
      .str();
}

Comparison compare(ArrayRef<BaselineKey> Current, ArrayRef<BaselineKey> Earlier,
                   const std::set<std::string> &Functions) {
  Comparison Result{.Stale = Earlier};
  // The closest likeness goes first, so that of two calls in one function it is
  // the new one that is left.
  for (const auto KeyOf : {byFile, byCode, byNames, byLastNames}) {
    std::multimap<std::string, BaselineKey> Unused;
    for (const BaselineKey &One : std::exchange(Result.Stale, {}))
      Unused.emplace(KeyOf(One), One);
    for (const BaselineKey &One : Current) {
      const auto [First, End] = Unused.equal_range(KeyOf(One));
      const auto Match = std::find_if(First, End, [&](const auto &Entry) {
        const BaselineKey &Old = Entry.second;
        return (Old.Sink == One.Sink || !Functions.contains(Old.Sink)) &&
               (Old.Origin == One.Origin || !Functions.contains(Old.Origin));
      });
      if (Match != End && Result.Known.insert(One.Fingerprint).second)
        Unused.erase(Match);
    }
    append_range(Result.Stale, make_second_range(Unused));
  }
  return Result;
}

} // namespace backend_tidy
