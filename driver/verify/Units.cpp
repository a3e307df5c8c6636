#include "driver/verify/Units.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::verify {

template <class Item, class Predicate>
static const Item *first(const std::vector<Item> &Items, Predicate Accept) {
  const auto Found = find_if(Items, Accept);
  return Found == Items.end() ? nullptr : &*Found;
}

const Callable *findCallable(const Catalogue &In, const PlannedCall &Wanted) {
  if (const auto Found = In.Functions.find(Wanted.Id);
      Found != In.Functions.end())
    // Static functions, or two executables, may share a name.
    return !Found->second.IsDefinedHere ||
                   Found->second.Declared == Wanted.Declared
               ? &Found->second
               : nullptr;
  for (const Callable &Other : make_second_range(In.Functions))
    if (Other.Declared == Wanted.Declared &&
        StringRef(Other.Spelling).contains('<'))
      return &Other;
  return nullptr;
}

Units::Units(std::vector<ParsedUnit> Given, const model::Settings &Configured)
    : Configured(Configured), All(std::move(Given)) {
  sort(All, [](const ParsedUnit &A, const ParsedUnit &B) {
    return std::tie(A.HasErrors, A.File.Path) <
           std::tie(B.HasErrors, B.File.Path);
  });
  StringSet<> Seen;
  for (const ParsedUnit &One : All)
    copy_if(
        One.Holds->Interceptions, std::back_inserter(Interceptions),
        [&](const Interception &I) { return Seen.insert(I.Symbol).second; });
}

const ParsedUnit *Units::at(StringRef Path) const {
  return first(All,
               [&](const ParsedUnit &One) { return One.File.Path == Path; });
}

const ParsedUnit *Units::calling(ArrayRef<PlannedCall> Calls) const {
  return first(All, [&](const ParsedUnit &One) {
    bool DefinesOne = false;
    for (const PlannedCall &Call : Calls) {
      const Callable *Found = findCallable(*One.Holds, Call);
      if (!Found)
        return false;
      DefinesOne |= Found->IsDefinedHere;
    }
    return DefinesOne;
  });
}

const ParsedUnit *Units::defining(StringRef Symbol,
                                  const ParsedUnit &From) const {
  const auto SharedPath = [&](const ParsedUnit &Other) {
    return std::ranges::mismatch(Other.File.Path, From.File.Path).in1 -
           Other.File.Path.begin();
  };
  const ParsedUnit *Nearest = nullptr;
  for (const ParsedUnit &One : All)
    if (One.Holds->Symbols.contains(Symbol) &&
        (!Nearest || SharedPath(One) > SharedPath(*Nearest)))
      Nearest = &One;
  return Nearest;
}

const ParsedUnit *Units::registering(StringRef Operator,
                                     StringRef Device) const {
  return first(All, [&](const ParsedUnit &One) {
    return any_of(One.Holds->Torch.Kernels, [&](const model::Kernel &K) {
      return K.Operator == Operator && K.DispatchKey == Device;
    });
  });
}

const ParsedUnit *Units::includingVma() const {
  return first(
      All, [](const ParsedUnit &One) { return !One.Holds->VmaHeader.empty(); });
}

const model::TensorKind *Units::kind(StringRef Name) const {
  return first(Configured.Kinds,
               [&](const model::TensorKind &K) { return K.Name == Name; });
}

} // namespace backend_tidy::verify
