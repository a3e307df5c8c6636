#include "checks/runner/SilenceExplainer.h"

#include "checks/engine/Fields.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

/// The statement of the path's first function that has added \p Conjunct.
static std::optional<Location> findTest(Terms &T, const DeadEnd &End,
                                        Term Conjunct) {
  const Function &F = *End.Path.In;
  for (const auto &[At, Test] : reverse(End.Of->Tests)) {
    if (End.Path.NextCall && At >= End.Path.NextCall->Position)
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

/// Whether code that is not followed decides \p Guard.
static bool isAssumed(Term Guard) {
  return any_of(variablesIn(Guard), [](Term Variable) {
    return rootOf(Variable)->Why >= UnknownKind::Opaque;
  });
}

std::vector<Note> explain(const DeadEnd &End, QueryContext &Context,
                          SinkChecker &Checker) {
  Terms &T = Context.Ctx.T;
  const SinkPath &Path = End.Path;
  const std::string Name = "'" + Path.In->name() + "'";
  if (End.Why == DeadEnd::UnparsedCaller)
    return {
        {Path.In->Where, "unparsed caller: code that failed to parse names " +
                             Name + ", and may be what passes the value"}};
  if (End.Why == DeadEnd::UnseenCaller)
    return {{Path.In->Where, "unseen caller: " + Name +
                                 " is static, private or protected, and no "
                                 "call of it is in sight"}};
  const auto ShowsFaultUnder = [&](ArrayRef<Term> Conjuncts) {
    SinkPath Freer = Path;
    Freer.Condition = T.all(Conjuncts);
    if (End.Why == DeadEnd::Impossible)
      return !Freer.Condition->isFalse() && Checker.isPossible(Freer);
    return Checker.judge(Freer) == Truth::Yes;
  };
  if (!ShowsFaultUnder({})) {
    // The writers of a field speak for it.
    for (Term Field : keptFieldsIn(Context.Ctx, Path.Values))
      if (End.Why == DeadEnd::NoFault &&
          !writersOf(Context.Code, T.keyOf(Field)).empty())
        return {};
    return {{Path.where(), Checker.whyHarmless(Path)}};
  }

  // The guards are the conditions that cannot be done without.
  SmallVector<Term> Needed = conjunctsOf(Path.Condition);
  for (size_t Index = Needed.size(); Index-- != 0;) {
    SmallVector<Term> Others = Needed;
    Others.erase(Others.begin() + Index);
    if (!ShowsFaultUnder(Others))
      Needed = std::move(Others);
  }
  std::vector<Note> Guards;
  for (Term Conjunct : Needed)
    if (const std::optional<Location> Where = findTest(T, End, Conjunct))
      Guards.push_back({*Where, "guarded: by this statement in " + Name +
                                    (isAssumed(Conjunct)
                                         ? ", on the assumption that the code "
                                           "which it calls tests the value"
                                         : "")});
  if (Guards.empty())
    Guards.push_back(
        {Path.where(), "guarded: what " + Name +
                           " passes here fails a test on the way to the call"});
  return Guards;
}

} // namespace backend_tidy
