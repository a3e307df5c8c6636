#include "driver/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace llvm;

namespace backend_tidy {

std::string canonicalPath(StringRef Path, StringRef Base) {
  SmallString<256> Absolute(absolutePath(Path, Base));
  if (SmallString<256> Real; !sys::fs::real_path(Absolute, Real))
    return Real.str().str();
  std::ignore = sys::fs::make_absolute(Absolute);
  std::error_code Failed;
  const std::string Partly =
      std::filesystem::weakly_canonical(Absolute.c_str(), Failed);
  return Failed ? Absolute.str().str() : StringRef(Partly).rtrim('/').str();
}

std::string absolutePath(StringRef Path, StringRef Base) {
  return sys::path::is_absolute(Path) ? Path.str() : joinPath(Base, Path);
}

std::string joinPath(StringRef Folder, StringRef Name) {
  SmallString<256> Joined(Folder);
  sys::path::append(Joined, Name);
  return Joined.str().str();
}

bool isInside(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

std::string relativePath(StringRef Path, StringRef Folder) {
  const std::string Relative =
      std::filesystem::path(Path.str()).lexically_relative(Folder.str());
  return Relative.empty() ? Path.str() : Relative;
}

std::string displayPath(StringRef Path) {
  return relativePath(Path, canonicalPath("."));
}

std::string findUpwards(StringRef Start, function_ref<bool(StringRef)> Accept) {
  for (; !Start.empty(); Start = sys::path::parent_path(Start))
    if (Accept(Start))
      return Start.str();
  return "";
}

std::string findRepository(StringRef Start) {
  return findUpwards(Start, [](StringRef Folder) {
    return sys::fs::exists(joinPath(Folder, ".git"));
  });
}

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

bool matchesAny(ArrayRef<PathPattern> Patterns, StringRef RelativePath) {
  return any_of(Patterns,
                [&](const PathPattern &P) { return P.matches(RelativePath); });
}

} // namespace backend_tidy
