#include "checks/Silence.h"

#include "checks/flow/Fields.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

/// The statement of the trail's first function that has added \p Conjunct.
static std::optional<Location> findTest(Terms &T, const DeadEnd &End,
                                        Term Conjunct) {
  const Function &F = *End.Way.In;
  for (const auto &[At, Test] : reverse(End.Of->Tests)) {
    if (End.Way.Leaves && At >= End.Way.Leaves->Position)
      continue;
    SmallVector<Term> Parts = conjunctsOf(Test);
    append_range(Parts, conjunctsOf(T.negate(Test)));
    const auto After = std::ranges::upper_bound(
        F.Statements, At, {}, &std::pair<Value, Span::Point>::first);
    if (After != F.Statements.begin() &&
        any_of(Parts, [&](Term Part) { return hasPart(Conjunct, Part); }))
      return Location{F.Where.File, After[-1].second.first,
                      After[-1].second.second};
  }
  return std::nullopt;
}

std::vector<Note> explain(const DeadEnd &End, Inquiry &Whole,
                          Inquiry::Case &Suspect) {
  Terms &T = Whole.W.T;
  const Trail &Way = End.Way;
  const std::string Name = "'" + Way.In->name() + "'";
  if (End.Why == DeadEnd::UnparsedCaller)
    return {
        {Way.In->Where, "unparsed caller: code that failed to parse names " +
                            Name + ", and may be what passes the value"}};
  if (End.Why == DeadEnd::UnseenCaller)
    return {{Way.In->Where, "unseen caller: " + Name +
                                " is private, and no call of it is in sight"}};
  const auto ShowsFaultUnder = [&](ArrayRef<Term> Conjuncts) {
    Trail Freer = Way;
    Freer.Condition = T.True;
    for (Term Conjunct : Conjuncts)
      Freer.Condition = T.both(Freer.Condition, Conjunct);
    if (End.Why == DeadEnd::Impossible)
      return !Freer.Condition->isFalse() && Suspect.isPossible(Freer);
    return Suspect.judge(Freer) == Truth::Yes;
  };
  if (!ShowsFaultUnder({})) {
    // The writers of a field speak for it.
    for (Term Field : keptFieldsIn(Whole.W, Way.Values))
      if (End.Why == DeadEnd::NoFault &&
          !writersOf(Whole.Code, T.keyOf(Field)).empty())
        return {};
    return {{Way.where(), Suspect.whyHarmless(Way)}};
  }

  // The guards are the conditions that cannot be done without.
  SmallVector<Term> Needed = conjunctsOf(Way.Condition);
  for (size_t Index = Needed.size(); Index-- != 0;) {
    SmallVector<Term> Others = Needed;
    Others.erase(Others.begin() + Index);
    if (!ShowsFaultUnder(Others))
      Needed = std::move(Others);
  }
  std::vector<Note> Guards;
  for (Term Conjunct : Needed)
    if (const std::optional<Location> Where = findTest(T, End, Conjunct))
      Guards.push_back({*Where, "guarded: by this statement in " + Name});
  if (Guards.empty())
    Guards.push_back(
        {Way.where(), "guarded: what " + Name +
                          " passes here fails a test on the way to the call"});
  return Guards;
}

} // namespace backend_tidy
