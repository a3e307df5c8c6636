#include "driver/Fixes.h"

#include "driver/Files.h"
#include "driver/Paths.h"

#include "clang/Tooling/Core/Replacement.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>

using namespace llvm;
using clang::tooling::Replacements;

namespace backend_tidy {

/// Adds all of a fix, or nothing if it collides with an earlier one.
static bool addWhole(const Fix &Offered, StringRef Text,
                     Replacements &Planned) {
  Replacements With = Planned;
  for (const Edit &Change : Offered.Edits)
    if (Change.Offset > Text.size() ||
        !Text.drop_front(Change.Offset).starts_with(Change.Replaces) ||
        errorToBool(With.add({Change.File, Change.Offset,
                              static_cast<unsigned>(Change.Replaces.size()),
                              Change.Text})))
      return false;
  Planned = std::move(With);
  return true;
}

static Error replaceFile(StringRef Path, StringRef Text) {
  const ErrorOr<sys::fs::perms> Permissions = sys::fs::getPermissions(Path);
  if (const std::error_code Denied =
          Permissions ? sys::fs::access(Path, sys::fs::AccessMode::Write)
                      : Permissions.getError())
    return errorCodeToError(Denied);
  return writeFile(Path, Text, *Permissions);
}

static Error fixFile(StringRef Path, ArrayRef<const Fix *> Fixes,
                     size_t &Applied) {
  const auto Old = MemoryBuffer::getFile(Path);
  if (!Old)
    return errorCodeToError(Old.getError());
  Replacements Planned;
  const size_t Count = count_if(Fixes, [&](const Fix *F) {
    return addWhole(*F, (*Old)->getBuffer(), Planned);
  });
  if (Count == 0)
    return Error::success();
  Expected<std::string> New =
      applyAllReplacements((*Old)->getBuffer(), Planned);
  if (Error Failed = New ? replaceFile(Path, *New) : New.takeError())
    return Failed;
  Applied += Count;
  return Error::success();
}

Expected<size_t> applyFixes(ArrayRef<Finding> Findings) {
  std::map<StringRef, std::vector<const Fix *>> ByFile;
  for (const Finding &Found : Findings)
    for (const Fix &Offered : Found.Fixes)
      if (Offered.KeepsBehaviour)
        ByFile[Offered.Edits.front().File].push_back(&Offered);
  size_t Applied = 0;
  Error Failures = Error::success();
  for (const auto &[Path, Fixes] : ByFile)
    if (Error Failed = fixFile(Path, Fixes, Applied))
      Failures =
          joinErrors(std::move(Failures),
                     createStringError("cannot fix '" + displayPath(Path) +
                                       "', which is unchanged: " +
                                       toString(std::move(Failed))));
  if (Failures)
    return Failures;
  return Applied;
}

} // namespace backend_tidy
