#include "driver/verify/Units.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace backend_tidy::verify {

constexpr size_t MaxStarts = 3;
constexpr size_t MaxCallersTried = 32;
/// Precompiling costs about as much as compiling one file.
constexpr size_t MinSharingUnits = 3;

static void merge(Usage &Into, const Usage &More) {
  Into.Calls += More.Calls;
  Into.AsFirstCall += More.AsFirstCall;
  Into.AsSecondCall += More.AsSecondCall;
  Into.Callers.insert(More.Callers.begin(), More.Callers.end());
  Into.Literals.resize(std::max(Into.Literals.size(), More.Literals.size()));
  for (auto [Kept, Other] : zip(Into.Literals, More.Literals))
    if (Kept.empty())
      Kept = Other;
}

template <class List, class Predicate>
static const List::value_type *first(const List &Items, Predicate Accept) {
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
  const auto Other = In.Instantiations.find(Wanted.Declared);
  return Other == In.Instantiations.end() ? nullptr
                                          : &In.Functions.at(Other->second);
}

Units::Units(std::vector<ParsedUnit> Given, const model::Settings &Configured)
    : Configured(Configured), All(std::move(Given)) {
  sort(All, [](const ParsedUnit &A, const ParsedUnit &B) {
    return std::tie(A.HasErrors, A.File.Path) <
           std::tie(B.HasErrors, B.File.Path);
  });
  StringSet<> Seen;
  for (const ParsedUnit &One : All) {
    copy_if(
        One.Holds->Interceptions, std::back_inserter(Interceptions),
        [&](const Interception &I) { return Seen.insert(I.Symbol).second; });
    for (const auto &[Id, Used] : One.Holds->Usages)
      merge(Usages[Id], Used);
    for (const std::string &Includes : One.SharedIncludes)
      ++UsersOfIncludes[Includes];
  }
}

const Usage &Units::usageOf(flow::FunctionId Id) const {
  static const Usage None;
  const auto Found = Usages.find(Id);
  return Found == Usages.end() ? None : Found->second;
}

std::vector<PlannedCall> Units::startsFor(const PlannedCall &Call,
                                          bool SkipsInternal) const {
  std::vector<PlannedCall> Starts;
  SmallSetVector<flow::FunctionId, 8> Met;
  Met.insert(Call.Id);
  for (size_t Next = 0; Next < std::min(Met.size(), MaxCallersTried) &&
                        Starts.size() < MaxStarts;
       ++Next) {
    const flow::FunctionId Id = Met[Next];
    const ParsedUnit *Defining = first(All, [&](const ParsedUnit &One) {
      const auto Found = One.Holds->Functions.find(Id);
      return Found != One.Holds->Functions.end() && Found->second.IsDefinedHere;
    });
    const Callable *F = Defining ? &Defining->Holds->Functions.at(Id) : nullptr;
    const std::set<flow::FunctionId> &Callers = usageOf(Id).Callers;
    if (!F || !F->IsPublic ||
        (SkipsInternal && F->IsInternal && !Callers.empty()))
      Met.set_union(Callers);
    else
      Starts.push_back(
          Next == 0 ? Call
                    : PlannedCall{Id, StringRef(F->Spelling).ltrim(':').str(),
                                  F->Declared});
  }
  if (Starts.empty())
    Starts.push_back(Call);
  return Starts;
}

std::optional<Import> Units::importOf(const std::string &Symbol) const {
  const ParsedUnit *Using = first(All, [&](const ParsedUnit &One) {
    return One.Holds->Imports.contains(Symbol);
  });
  return Using ? std::optional(Using->Holds->Imports.at(Symbol)) : std::nullopt;
}

std::string Units::sharedIncludesOf(const ParsedUnit &Unit) const {
  for (const std::string &Includes : reverse(Unit.SharedIncludes))
    if (UsersOfIncludes.lookup(Includes) >=
        std::max(MinSharingUnits,
                 UsersOfIncludes.lookup(Unit.SharedIncludes.front()) / 3))
      return Includes;
  return "";
}

const ParsedUnit *Units::at(StringRef Path) const {
  return first(All,
               [&](const ParsedUnit &One) { return One.File.Path == Path; });
}

const ParsedUnit *Units::calling(ArrayRef<PlannedCall> Calls) const {
  const auto CanCall = [&](const ParsedUnit &One) {
    bool DefinesOne = false;
    for (const PlannedCall &Call : Calls) {
      const Callable *Found = findCallable(*One.Holds, Call);
      if (!Found)
        return false;
      DefinesOne |= Found->IsDefinedHere;
    }
    return DefinesOne;
  };
  const ParsedUnit *Alone = first(All, CanCall);
  return Alone ? Alone : first(Pairs, CanCall);
}

ParsedUnit &Units::edit(const ParsedUnit &Unit) {
  if (!Unit.Joined)
    return All[&Unit - All.data()];
  return *find_if(Pairs, [&](const ParsedUnit &One) { return &One == &Unit; });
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

const ParsedUnit *Units::including(std::string Catalogue::*Header) const {
  return first(All, [&](const ParsedUnit &One) {
    return !((*One.Holds).*Header).empty();
  });
}

const model::TensorKind *Units::kind(StringRef Name) const {
  return first(Configured.Kinds,
               [&](const model::TensorKind &K) { return K.Name == Name; });
}

} // namespace backend_tidy::verify
