#include "checks/runner/SearchCacheValidator.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

/// Enough to return to another branch, or to undo an edit.
constexpr unsigned MaxAge = 16;

SearchCacheValidator::SearchCacheValidator(const ProgramContext &Context,
                                           const WatchedSinks &Watched,
                                           const flow::Versions &Versions,
                                           SearchCache *Earlier)
    : Code(Context.Code), Records(Earlier ? *Earlier : Unkept),
      Versions(Versions) {
  Digest Shared(Watched.Premises.value(), Code.isComplete());
  for (const auto &[Name, Number] : Context.Torch.Enumerators)
    Shared.add(Name, Number);
  Premises = Shared.value();
  for (const Function &F : Code.functions())
    ByVersion[Versions.of(F)] = &F;
  for (SearchRecord &Old : make_second_range(Records))
    ++Old.Age;
}

SearchCacheValidator::~SearchCacheValidator() {
  std::erase_if(Records,
                [](const auto &Entry) { return Entry.second.Age > MaxAge; });
}

uint64_t SearchCacheValidator::keyOf(const WatchedSink &Sink) const {
  return Digest(Sink.Rule, Versions.of(*Sink.In), Sink.Made->Position,
                Sink.Premise)
      .value();
}

const std::vector<Anchor> &
SearchCacheValidator::anchorsAt(const Location &Where) {
  const auto [File, IsNew] = ByPlace.try_emplace(Where.File);
  const auto Add = [&](const Location &At, const Function &F, unsigned Call) {
    if (At.File == Where.File)
      File->second[{At.Line, At.Column}].emplace_back(Versions.of(F), Call);
  };
  for (const Function &F : IsNew ? Code.functions() : ArrayRef<Function>()) {
    Add(F.Where, F, 0);
    for (const auto [Index, Made] : enumerate(F.Calls))
      Add(Made.Where, F, Index + 1);
  }
  return File->second[{Where.Line, Where.Column}];
}

const Location *SearchCacheValidator::placeOf(ArrayRef<Anchor> Anchors) const {
  const Location *Agreed = nullptr;
  for (const auto [Version, Call] : Anchors) {
    const Function *F = ByVersion.lookup(Version);
    if (!F)
      return nullptr;
    const Location &Now = Call == 0 ? F->Where : F->Calls[Call - 1].Where;
    if (Agreed && *Agreed != Now)
      return nullptr;
    Agreed = &Now;
  }
  return Agreed;
}

std::optional<std::vector<SinkResult>>
SearchCacheValidator::find(uint64_t Key) {
  const std::scoped_lock Held(Lock);
  const auto Found = Records.find(Key);
  if (Found == Records.end())
    return std::nullopt;
  SearchRecord &Earlier = Found->second;
  std::map<Location, const Location *> Moved;
  for (const auto &[Where, Anchors] : Earlier.Places)
    if (!Moved.emplace(Where, placeOf(Anchors)).first->second)
      return std::nullopt;
  Earlier.Age = 0;
  std::vector<SinkResult> Reached = Earlier.Conclusions;
  for (SinkResult &One : Reached)
    forEachPlace(One, [&](Location &Where) { Where = *Moved[Where]; });
  return Reached;
}

void SearchCacheValidator::keep(uint64_t Key, std::vector<SinkResult> Reached) {
  const std::scoped_lock Held(Lock);
  SearchRecord &Kept = Records[Key] = {std::move(Reached)};
  for (SinkResult &One : Kept.Conclusions)
    forEachPlace(One, [&](const Location &Where) {
      Kept.Places.try_emplace(Where, anchorsAt(Where));
    });
}

} // namespace backend_tidy
