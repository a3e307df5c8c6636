#include "driver/tidy/LastResultCache.h"

#include "checks/ir/Versions.h"
#include "checks/support/Digest.h"
#include "driver/project/SourceText.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy {

static bool needsSearch(const Finding &Found) {
  return any_of(AllRules, [&](const Rule &R) {
    return R.Name == Found.Rule && R.CheckFlow;
  });
}

static uint64_t meaningOf(const Facts &Own) {
  flow::Digest All;
  for (const flow::Function &F : Own.Code.Functions)
    All.add(flow::meaningOf(F));
  for (const flow::Mention &One : make_first_range(Own.Code.Mentions))
    All.add(One.Name, One.Qualifier, One.IsMember);
  for (const auto &[Id, Operator, DispatchKey, Mutable, IsGenerated] :
       concat<const model::Kernel>(Own.Torch.Kernels, Own.Torch.Bindings))
    All.add(Id, Operator, DispatchKey, IsGenerated);
  for (const auto &[Operator, Mutable] : Own.Torch.Schemas)
    All.add(Operator, Mutable);
  for (const Finding &Found : make_filter_range(Own.Findings, needsSearch))
    All.add(Found.Rule, Found.Function, Found.lead().Message);
  return All.value();
}

static size_t commonEnd(std::string_view One, std::string_view Other) {
  return std::mismatch(One.rbegin(), One.rend(), Other.rbegin(), Other.rend())
             .first -
         One.rbegin();
}

namespace {

/// Takes the difference between two texts of a file for one replaced stretch.
class Shift {
public:
  Shift(const std::string &Path, StringRef Old, StringRef New)
      : Path(Path), OldSize(Old.size()), NewSize(New.size()),
        Head(std::ranges::mismatch(Old, New).in1 - Old.begin()),
        Tail(commonEnd(Old.substr(Head), New.substr(Head))) {
    Before.provide(Path, Old);
    After.provide(Path, New);
  }

  /// Fails for a place in that stretch.
  bool move(Location &Where) {
    if (Where.File != Path)
      return true;
    const size_t Rest = Before.from(Where).size();
    if (Rest <= Tail)
      Where = After.locate(Path, NewSize - Rest);
    return Rest <= Tail || OldSize - Rest < Head;
  }

  bool move(Finding &Found) {
    bool Fits = move(Found.Where);
    for (Origin &From : Found.Origins)
      forEachPlace(From, [&](Location &Where) { Fits &= move(Where); });
    return Fits;
  }

private:
  const std::string &Path;
  size_t OldSize, NewSize, Head, Tail;
  Overlay None;
  SourceText Before{None}, After{None};
};

} // namespace

LastResultCache::LastResultCache(const OpenFile &Searched,
                                 uint64_t Surroundings)
    : Text(Searched.Text), Errors(Searched.Errors),
      Meaning(meaningOf(Searched.Own)), Surroundings(Surroundings) {}

std::optional<Results> LastResultCache::carryTo(const OpenFile &Edited,
                                                uint64_t Now) const {
  const bool IsHalfTyped = Edited.Errors > Errors;
  if (Now != Surroundings || (!IsHalfTyped && meaningOf(Edited.Own) != Meaning))
    return std::nullopt;
  Results Carried;
  Shift Edit(Edited.Path, Text, Edited.Text);
  bool IsWhole = true;
  for (Finding Found : make_filter_range(Findings, needsSearch))
    if (Edit.move(Found))
      Carried.Findings.push_back(std::move(Found));
    else
      IsWhole = false;
  for (Incomplete Unfinished : Unchecked)
    if (Edit.move(Unfinished.Where))
      Carried.Unchecked.insert(std::move(Unfinished));
  if (!IsWhole && !IsHalfTyped)
    return std::nullopt;
  copy_if(Edited.Own.Findings, std::back_inserter(Carried.Findings),
          std::not_fn(needsSearch));
  settle(Carried.Findings);
  return Carried;
}

} // namespace backend_tidy
