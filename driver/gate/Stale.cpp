#include "driver/gate/Stale.h"

#include "driver/config/RulePages.h"
#include "driver/config/RuleSelection.h"
#include "driver/project/FileKinds.h"

#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace backend_tidy {
namespace {

/// One name or glob in a comment, with the lines that it covers.
struct Suppression {
  Location Where;
  std::string Name;
  unsigned First, Last;
};

} // namespace

static std::vector<StringRef> commentsIn(const std::string &Path,
                                         StringRef Whole) {
  std::vector<StringRef> All;
  if (isPython(Path)) {
    for (const StringRef Line : split(Whole, '\n'))
      if (const size_t Sign = Line.find('#'); Sign != StringRef::npos)
        All.push_back(Line.substr(Sign));
    return All;
  }
  clang::LangOptions Language;
  Language.LineComment = Language.CPlusPlus11 = Language.RawStringLiterals =
      true;
  clang::Lexer Raw(clang::SourceLocation(), Language, Whole.begin(),
                   Whole.begin(), Whole.end());
  Raw.SetCommentRetentionState(true);
  for (clang::Token Next;
       Raw.LexFromRawLexer(Next), Next.isNot(clang::tok::eof);)
    if (Next.is(clang::tok::comment))
      All.emplace_back(Raw.getBufferLocation() - Next.getLength(),
                       Next.getLength());
  return All;
}

static std::vector<Suppression> suppressionsIn(const std::string &Path,
                                               SourceText &Text) {
  const StringRef Whole = Text.whole(Path);
  if (!Whole.contains(isPython(Path) ? "noqa" : "NOLINT"))
    return {};
  const Regex Directive(isPython(Path)
                            ? "# *noqa() *:([^#]*)"
                            : R"(NOLINT(NEXTLINE|BEGIN|END)?\(([^)]*)\))");
  std::vector<Suppression> All;
  for (StringRef Rest : commentsIn(Path, Whole))
    for (SmallVector<StringRef> Parts; Directive.match(Rest, &Parts);
         Rest = Rest.substr(Parts[0].end() - Rest.begin())) {
      const Location Where =
          Text.locate(Path, Parts[0].begin() - Whole.begin());
      const unsigned Line = Where.Line + (Parts[1] == "NEXTLINE" ? 1 : 0);
      SmallVector<StringRef> Names;
      SplitString(Parts[2], Names, ", \t\r");
      for (const StringRef Name : Names)
        if (Parts[1] != "END")
          All.push_back(
              {Where, Name.str(), Line, Parts[1] == "BEGIN" ? ~0U : Line});
        else if (const auto Open = find_if(reverse(All),
                                           [&](const Suppression &S) {
                                             return S.Last == ~0U &&
                                                    S.Name == Name;
                                           });
                 Open != All.rend())
          Open->Last = Line;
    }
  return All;
}

/// What is wrong with a name that is nearly one of our rules'; else empty.
static std::string misspelling(StringRef Name) {
  constexpr unsigned MaxSlips = 3;
  const bool IsNear = any_of(AllRules, [&](const Rule &R) {
    return Name.edit_distance_insensitive(R.Name) <= MaxSlips;
  });
  return IsNear ? toString(selectRules(Name, {}).takeError()) : "";
}

/// Other tools' names, and globs that may cover theirs, are never stale.
static bool isStale(const Suppression &One, const ProjectAnalysis &Whole,
                    const Configuration &Config) {
  if (StringRef(One.Name).starts_with("*") ||
      StringRef(One.Name).starts_with("-"))
    return false;
  const std::vector<const Rule *> Named =
      expectedToOptional(selectRules(One.Name, {}))
          .value_or(std::vector<const Rule *>());
  return !Named.empty() && all_of(Named, [&](const Rule *R) {
    return is_contained(Config.Rules, R) &&
           none_of(Whole.Silenced, [&](const auto &Used) {
             const auto &[Where, Found, Name] = Used;
             return Name == R->Name && Where.File == One.Where.File &&
                    Where.Line >= One.First && Where.Line <= One.Last;
           });
  });
}

std::vector<Finding> findStale(const ProjectAnalysis &Whole,
                               ArrayRef<BaselineKey> Unused,
                               const Configuration &Config, SourceText &Text) {
  std::vector<Finding> All;
  const auto Report = [&](StringRef Rule, const Location &Where,
                          const std::string &Subject, const Twine &Message) {
    All.push_back({Rule.str(),
                   Where,
                   Subject,
                   {{Subject, Where, {Where}, Message.str()}}});
  };
  for (const BaselineKey &Entry : Unused)
    if (Config.enables(Entry.Rule))
      Report(StaleBaselineEntry, Entry.Where, Entry.Sink,
             Entry.Rule + " no longer reports '" + Entry.Sink + "' from '" +
                 Entry.Origin + "'; remove this line");
  for (const std::string &Path : Whole.Seen)
    for (const Suppression &One : suppressionsIn(Path, Text))
      if (std::string Fault = misspelling(One.Name); !Fault.empty())
        Report(StaleSuppression, One.Where, "", Fault);
      else if (isStale(One, Whole, Config))
        Report(StaleSuppression, One.Where, "",
               "'" + One.Name + "' silences nothing here; remove it");
  settle(All);
  return All;
}

} // namespace backend_tidy
