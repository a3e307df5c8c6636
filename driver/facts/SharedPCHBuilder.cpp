#include "driver/facts/SharedPCHBuilder.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy {

bool SharedPCHBuilder::take(const FactEntry *Made, PCHChain &Into) {
  Into.Top = Made;
  if (Made && Made->Failures.empty())
    Into.Precompiled =
        Kept.findPrecompiled(Made->Name, Into.Below->Precompiled);
  return Made && (!Made->Failures.empty() || !Into.Precompiled.empty());
}

void SharedPCHBuilder::release(Building &Work) {
  Work.IsDone = true;
  for (const Sequel &Next : std::exchange(Work.Waiting, {}))
    Next(Work.Own.Precompiled.empty() ? *Work.Own.Below : Work.Own);
}

void SharedPCHBuilder::stack(const SharedPCH &Wanted, const PCHChain &On,
                             const Flags &With, const Sequel &Then) {
  const EntryId Base = On.Top ? On.Top->Name : EntryId();
  std::vector<std::string> Parts{With.Key, Base.Key, Base.Stamp};
  append_range(Parts, Wanted.Spellings);
  const std::string Key = Kept.keyOf(Parts);
  const auto [Found, IsNew] = ByKey.try_emplace(Key);
  Building &Work = Found->second;
  Work.Waiting.push_back(Then);
  if (Work.IsDone)
    release(Work);
  if (!IsNew)
    return;
  Work.Own.Below = &On;
  for (const FactEntry &Old : Kept.versions(Key))
    if (take(Kept.findPCH(Old.Name), Work.Own))
      return release(Work);
  Pool.add(
      Workers::Urgent,
      [=, this, &On] {
        return parseOnto(On, {.Name = {Key}, .Headers = Wanted}, With.Of, Kept,
                         Options);
      },
      [this, &Work](Expected<std::string> Bytes) {
        if (Bytes)
          take(&Kept.add(decode<FactEntry>(*Bytes, Kept.root())), Work.Own);
        consumeError(Bytes.takeError());
        release(Work);
      });
}

void SharedPCHBuilder::restore(const FactEntry &Old, const Flags &With,
                               const Sequel &Then) {
  if (const FactEntry *Base = Kept.findPCH(Old.Base))
    restore(*Base, With, [=, this, &Old](const PCHChain &On) {
      stack(Old.Headers, On, With, Then);
    });
  else
    stack(Old.Headers, Ground, With, Then);
}

} // namespace backend_tidy
