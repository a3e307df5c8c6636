#include "checks/models/NamePattern.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

Expected<NamePattern> NamePattern::create(StringRef Text) {
  NamePattern Made;
  Made.Text = std::make_shared<std::string>(Text);
  if (Error Invalid =
          GlobPattern::create(Made.text().ltrim(':'), /*MaxSubPatterns=*/256)
              .moveInto(Made.Glob))
    return Invalid;
  return Made;
}

bool NamePattern::matches(StringRef Name) const {
  if (text().starts_with("::"))
    return Glob.match(Name);
  for (; !Name.empty(); Name = Name.split("::").second)
    if (Glob.match(Name))
      return true;
  return false;
}

bool matchesAny(ArrayRef<NamePattern> Patterns, StringRef Name) {
  return any_of(Patterns,
                [&](const NamePattern &P) { return P.matches(Name); });
}

} // namespace backend_tidy::model
