#include "driver/report/Fixes.h"

#include "driver/support/Files.h"
#include "driver/support/Paths.h"

#include "clang/Tooling/Core/Replacement.h"
#include "llvm/Support/MemoryBuffer.h"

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

FixedText withFixes(StringRef Text, ArrayRef<const Fix *> Fixes) {
  Replacements Planned;
  const size_t Count = count_if(
      Fixes, [&](const Fix *F) { return addWhole(*F, Text, Planned); });
  return {cantFail(applyAllReplacements(Text, Planned)), Count};
}

static Error fixFile(StringRef Path, ArrayRef<const Fix *> Fixes,
                     size_t &Applied) {
  const auto Old = MemoryBuffer::getFile(Path);
  if (!Old)
    return errorCodeToError(Old.getError());
  const FixedText New = withFixes((*Old)->getBuffer(), Fixes);
  if (New.Applied != 0)
    if (Error Failed = rewriteFile(Path, New.Text))
      return Failed;
  Applied += New.Applied;
  return Error::success();
}

SafeFixes safeFixesOf(ArrayRef<Finding> Findings) {
  SafeFixes ByFile;
  for (const Finding &Found : Findings)
    for (const Fix &Offered : Found.Fixes)
      if (Offered.IsSafe)
        ByFile[Offered.Edits.front().File].push_back(&Offered);
  return ByFile;
}

Expected<size_t> applyFixes(ArrayRef<Finding> Findings) {
  size_t Applied = 0;
  Error Failures = Error::success();
  for (const auto &[Path, Fixes] : safeFixesOf(Findings))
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
