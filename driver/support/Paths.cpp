#include "driver/support/Paths.h"

#include "llvm/ADT/SmallString.h"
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

} // namespace backend_tidy
