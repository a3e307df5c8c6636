#include "driver/gate/Baseline.h"

#include "driver/config/InputError.h"
#include "driver/support/Files.h"
#include "driver/support/Paths.h"
#include "driver/support/Percent.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy {

constexpr StringLiteral Title = "backend-tidy-baseline";
constexpr StringLiteral Version = "1";
constexpr StringLiteral Arrow = "<-";

/// A name must stay one word, even that of a Python module.
static std::string encodeName(StringRef Name) {
  if (Name.empty())
    return "%";
  return percentEncode(
      Name, [](char C) { return isPrint(C) && !StringRef(" %#").contains(C); });
}

static std::string decodeName(StringRef Word) {
  auto [First, Rest] = Word.split('%');
  std::string Name = First.str();
  for (const StringRef Part : split(Rest, '%')) {
    std::string Byte;
    Name += tryGetFromHex(Part.take_front(2), Byte)
                ? Byte + Part.substr(2).str()
                : Part.str();
  }
  return Name;
}

static bool isHash(StringRef Word, size_t Digits) {
  return Word.size() == Digits && all_of(Word, isHexDigit);
}

static bool marksConflict(StringRef Word) {
  return is_contained({"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, Word);
}

Expected<std::vector<BaselineKey>>
parseBaseline(const std::string &Path, StringRef Text, bool SkipsConflicts) {
  Location Where{Path, 0, 1};
  const auto Invalid = [&](const Twine &Message) {
    return make_error<InputError>(
        Location{displayPath(Path), std::max(Where.Line, 1U), 1},
        Message.str());
  };
  if (Text.contains('\0'))
    return Invalid("this is not UTF-8 text; save it as UTF-8");
  const std::string Plain = plainText(Text);
  std::map<std::string, BaselineKey> Keys;
  bool HasTitle = false;
  for (const StringRef Line : split(Plain, '\n')) {
    ++Where.Line;
    SmallVector<StringRef> Words;
    SplitString(Line.split('#').first, Words);
    if (Words.empty() || (SkipsConflicts && marksConflict(Words[0])))
      continue;
    if (marksConflict(Words[0]))
      return Invalid("a merge has left a conflict here; keep the lines of both "
                     "sides, or run --write-baseline again");
    if (Words.size() == 2 && Words[0].equals_insensitive(Title)) {
      if (Words[1] != Version)
        return Invalid("this release reads version " + Version +
                       " of a baseline, and not " + Words[1] +
                       "; upgrade backend-tidy");
      HasTitle = true;
    } else if (!HasTitle) {
      return Invalid("this is no baseline, which opens with '" + Title + " " +
                     Version +
                     "'; --write-baseline makes one under a name that is free");
    } else if (Words.size() != 6 || !isHash(Words[0], 16) ||
               !isHash(Words[1], 8) || Words[4] != Arrow) {
      return Invalid(
          "expected 'FINGERPRINT HASH RULE FUNCTION <- ORIGIN'; mend "
          "or remove this line");
    } else {
      Keys.try_emplace(Words[0].lower(),
                       BaselineKey{Words[0].lower(), Words[1].lower(),
                                   Words[2].lower(), decodeName(Words[3]),
                                   decodeName(Words[5]), Where});
    }
  }
  const auto All = make_second_range(Keys);
  return std::vector<BaselineKey>(All.begin(), All.end());
}

/// Fingerprints scatter new lines through the file, so merges seldom conflict.
std::string formatBaseline(ArrayRef<BaselineKey> Accepted) {
  std::set<std::string> Lines;
  for (const BaselineKey &One : Accepted)
    Lines.insert(join_items(' ', One.Fingerprint, One.Code, One.Rule,
                            encodeName(One.Sink), Arrow,
                            encodeName(One.Origin)) +
                 '\n');
  return (Title + " " + Version + "\n" + join(Lines, "")).str();
}

} // namespace backend_tidy
