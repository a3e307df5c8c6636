#include "checks/rules/torch/ArgumentChecker.h"

#include "checks/models/Inputs.h"
#include "checks/models/Models.h"
#include "checks/models/Planner.h"
#include "checks/rules/torch/Kernels.h"
#include "checks/rules/torch/TensorUses.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

SmallVector<Term, 4> ArgumentChecker::observe(const Site &AtSink) {
  SmallVector<Term, 4> Values;
  for (const unsigned Position : Positions)
    Values.push_back(
        T.select(AtSink.Before.Objects.load(AtSink.Arguments[Position]), Key));
  return Values;
}

static bool isOfArgument(Term Arm) {
  return Arm->is(Op::Select) && rootOf(Arm)->is(Op::Parameter);
}

void ArgumentChecker::prune(SinkPath &Path) {
  for (Term &Value : Path.Values)
    Value = mapArms(T, Value,
                    [&](Term Arm) { return isOfArgument(Arm) ? Arm : T.True; });
}

bool ArgumentChecker::isPossible(const SinkPath &Path) {
  return !all_of(Path.Values, std::mem_fn(&Node::isConstant));
}

Truth ArgumentChecker::conclude(const SinkPath &Path) {
  Truth Result = Truth::No;
  for (Term Value : Path.Values)
    for (Term Field : armsOf(Value)) {
      if (!isOfArgument(Field) ||
          Terms::parameterOwner(rootOf(Field)) != Path.In->Index)
        continue;
      const unsigned Index = Terms::parameterIndex(rootOf(Field));
      if (!TensorUses::holdsTensors(Path.In->Interface->Parameters[Index].Type))
        continue;
      Term IsTaken =
          mapArms(T, Value, [&](Term Arm) { return T.constant(Arm == Field); });
      const Truth Found = check(
          Path, {Index, (*Field)[0], T.both(Path.Condition, T.truth(IsTaken)),
                 model::spell(Context.Ctx, (*Field)[0], Assignment())});
      if (Found == Truth::Yes)
        return Found;
      Result = std::max(Result, Found);
    }
  return Result;
}

std::string ArgumentChecker::whyHarmless(const SinkPath &Path) {
  Silence = "no evidence: the tensor is not shown to be one that a kernel is "
            "given";
  judge(Path);
  return Silence;
}

/// When each size of a tensor in \p Condition is above \p Least.
static Term areSizesAbove(Terms &T, Term Condition, int64_t Least) {
  Term Above = T.True;
  for (Term Variable : variablesIn(Condition))
    if (model::isTensorSize(T, Variable))
      Above = T.both(Above, T.less(T.constant(Least), Variable));
  return Above;
}

Term ArgumentChecker::isStrided(const Argument &Given, Term Condition) const {
  Term Strided =
      T.both(T.negate(T.convert(T.select(Given.Tensor, model::key::Contiguous),
                                BoolType)),
             areSizesAbove(T, Condition, 0));
  // One element has no strides. A witness chooses sizes that nothing tests.
  Term Sizes = T.select(Given.Tensor, model::key::Sizes);
  return any_of(
             variablesIn(Condition),
             [&](Term Variable) { return isReachedThrough(Variable, Sizes); })
             ? T.both(Strided, T.less(T.True, model::numelOf(T, Given.Tensor)))
             : Strided;
}

Plan ArgumentChecker::planFor(const SinkPath &Path, Term Goal,
                              Assignment Found) const {
  // The results show only if the call returns, and only in several elements.
  const Execution &Whole = SymbolicExecutor::whole(Context.Ctx, *Path.In);
  Term Returns = Goal;
  if (Whole.Exit)
    for (Term Test : conjunctsOf(Whole.Exit->Condition))
      if (Test->Written <= budget::MaxShortTerms)
        Returns = T.both(Returns, Test);
  for (Term Better : {T.both(Returns, areSizesAbove(T, Returns, 1)),
                      T.both(Returns, areSizesAbove(T, Returns, 0))})
    if (Answer Other = Context.Solve.solve(Better); Other.Holds == Truth::Yes) {
      Goal = Better;
      Found = std::move(Other.Values);
      break;
    }
  return model::Planner(Context.Ctx, Context.Configured, Context.Torch, Path,
                        Goal, Found)
      .faulty();
}

Truth ArgumentChecker::report(const SinkPath &Path, const Argument &Given,
                              Term Goal, Symptom Shows, const Twine &Message,
                              const Twine &Input) {
  Goal = T.both(Goal, T.equal(T.select(Given.Tensor, model::key::Subject), 1));
  Answer Found = Context.Solve.solve(Goal);
  if (Found.Holds != Truth::Yes) {
    Silence = "safe: no input that shows the fault gets here";
    return Found.Holds;
  }
  Trigger &Planned =
      Origins.emplace_back(Context.originOf(Path, Message.str(), Input.str()))
          .Trigger;
  Planned.Shows = Shows;
  Planned.Faulty = planFor(Path, Goal, std::move(Found.Values));
  planElements(Context, *Path.In, Planned);
  return Truth::Yes;
}

Truth ArgumentChecker::unlessWrapped(const SinkPath &Path,
                                     const Argument &Given, Truth Reported) {
  if (Reported == Truth::Yes && isKernel(Context, *Path.In)) {
    Trigger &Planned = Origins.back().Trigger;
    nameOperators(Context, *Path.In, Planned);
    Planned.Argument = positionInSchema(*Path.In->Interface, Given.Index);
  }
  return Reported;
}

} // namespace backend_tidy
