#include "driver/config/PathPattern.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy {

Expected<PathPattern> PathPattern::create(StringRef Text) {
  PathPattern Made;
  Made.Text = std::make_shared<std::string>(
      sys::path::convert_to_slash(Text, sys::path::Style::windows));
  Text = StringRef(*Made.Text).rtrim('/');
  if (!Text.contains('/'))
    Made.Names.emplace_back();
  for (const StringRef Name : split(Text, '/')) {
    if (Name == "**") {
      // A run of them would take exponential time to match.
      if (Made.Names.empty() || Made.Names.back())
        Made.Names.emplace_back();
    } else if (!Name.empty() && Name != ".") {
      Expected<GlobPattern> Glob =
          GlobPattern::create(Name, /*MaxSubPatterns=*/256);
      if (!Glob)
        return Glob.takeError();
      Made.Names.emplace_back(std::move(*Glob));
    }
  }
  return Made;
}

bool PathPattern::matchesFrom(size_t Index, StringRef Rest) const {
  if (Index == Names.size())
    return true;
  if (Rest.empty())
    return false;
  const auto [Name, After] = Rest.split('/');
  if (const std::optional<GlobPattern> &Glob = Names[Index])
    return Glob->match(Name) && matchesFrom(Index + 1, After);
  return matchesFrom(Index + 1, Rest) || matchesFrom(Index, After);
}

bool PathPattern::matches(StringRef RelativePath) const {
  return matchesFrom(0, RelativePath);
}

StringRef PathPattern::fixedPart() const {
  StringRef Whole = StringRef(*Text).rtrim('/');
  if (!Whole.contains('/'))
    return "";
  if (const size_t Special = Whole.find_first_of("*?[{");
      Special != StringRef::npos)
    Whole = Whole.take_front(Whole.rfind('/', Special) + 1);
  Whole.consume_front("./");
  return Whole.trim('/');
}

bool matchesAny(ArrayRef<PathPattern> Patterns, StringRef RelativePath) {
  return any_of(Patterns,
                [&](const PathPattern &P) { return P.matches(RelativePath); });
}

} // namespace backend_tidy
