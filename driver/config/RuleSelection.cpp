#include "driver/config/RuleSelection.h"

#include "driver/config/Spelling.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

#include <set>

using namespace llvm;

namespace backend_tidy {

static Error unknownRule(StringRef Name) {
  SmallVector<StringRef> Names;
  for (const Rule &R : AllRules)
    Names.push_back(R.Name);
  return createStringError(unknownName("rule", Name, Names));
}

std::vector<const Rule *> allRules() {
  const auto Pointers = make_pointer_range(AllRules);
  return {Pointers.begin(), Pointers.end()};
}

Expected<const Rule *> findRule(StringRef Name) {
  for (const Rule &R : AllRules)
    if (Name.equals_insensitive(R.Name))
      return &R;
  return unknownRule(Name);
}

Expected<std::vector<const Rule *>>
selectRules(StringRef Globs, ArrayRef<const Rule *> Inherited) {
  const std::string Lowered = Globs.lower();
  SmallVector<StringRef> Items;
  SplitString(Lowered, Items, ", \t\r\n");
  std::set<const Rule *> Chosen;
  if (Items.empty() || Items.front().starts_with("-"))
    Chosen.insert(Inherited.begin(), Inherited.end());
  for (StringRef Item : Items) {
    const bool TurnsOff = Item.consume_front("-");
    Expected<GlobPattern> Glob = GlobPattern::create(Item);
    if (!Glob)
      return Glob.takeError();
    bool IsKnown = false;
    for (const Rule &R : AllRules) {
      if (!Glob->match(R.Name))
        continue;
      IsKnown = true;
      if (TurnsOff)
        Chosen.erase(&R);
      else
        Chosen.insert(&R);
    }
    if (!IsKnown)
      return unknownRule(Item);
  }
  return std::vector(Chosen.begin(), Chosen.end());
}

} // namespace backend_tidy
