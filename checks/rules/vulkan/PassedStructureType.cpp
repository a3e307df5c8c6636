// vulkan-structure-type, for a structure that comes from another function or
// from a field. StructureType.cpp reads those that stay in one function.
#include "checks/models/Planner.h"
#include "checks/models/Registry.h"
#include "checks/models/Traits.h"
#include "checks/rules/FlowRuleContext.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {
namespace {

/// The structure that a command takes, or the first of several.
class TagChecker final : public SinkChecker {
public:
  TagChecker(QueryContext &Context, const Signature &Command, unsigned Index,
             model::StructureTag Right)
      : Context(Context), T(Context.Ctx.T), Command(Command), Index(Index),
        Right(Right) {}

  SmallVector<Term, 4> observe(const Site &AtSink) override {
    const Memory &Objects = AtSink.Before.Objects;
    Term Pointer = AtSink.Arguments[Index];
    Term Exists = T.truth(Pointer);
    if (Index != 0 && Command.Parameters[Index - 1].Type.Alias == "uint32_t")
      Exists = T.both(Exists, T.truth(AtSink.Arguments[Index - 1]));
    if (Pointer->is(Op::Member) && (*Pointer)[1]->isFalse())
      Exists = T.both(Exists,
                      T.truth(T.select(Objects.load((*Pointer)[0]), T.Length)));
    return {T.choice(Exists, T.select(Objects.load(Pointer), "sType"),
                     T.constant(Right.Value))};
  }

  /// Each arm that can show no fault becomes the right value.
  void prune(SinkPath &Path) override {
    Path.Values[0] = mapArms(T, Path.Values[0], [&](Term Arm) {
      Arm = bareValue(Arm);
      return (Arm->isConstant()
                  ? !Path.DoubtsLiterals
                  : Arm->isPlace() && rootOf(Arm)->is(Op::Parameter))
                 ? Arm
                 : T.constant(Right.Value);
    });
  }

  bool isPossible(const SinkPath &Path) override {
    return Path.Values[0] != T.constant(Right.Value);
  }

  Truth conclude(const SinkPath &Path) override {
    Truth Result = Truth::No;
    for (Term Wrong : armsOf(Path.Values[0])) {
      if (!Wrong->isConstant() || Wrong->Value == Right.Value)
        continue;
      Term IsTaken = T.truth(mapArms(T, Path.Values[0], [&](Term Arm) {
        return T.constant(Arm == Wrong);
      }));
      // Code out of sight may decide just so that the structure is not read.
      if (any_of(variablesIn(IsTaken), [](Term Test) {
            return rootOf(Test)->Why >= UnknownKind::Unseen;
          }))
        continue;
      Term Goal = T.both(Path.Condition, IsTaken);
      const Answer Found = Context.Solve.solve(Goal);
      if (Found.Holds == Truth::Yes) {
        report(Path, Wrong, Goal, Found.Values);
        return Truth::Yes;
      }
      Result = std::max(Result, Found.Holds);
    }
    return Result;
  }

  std::string whyHarmless(const SinkPath & /*Path*/) override {
    return "no evidence: no wrong sType is seen to get here";
  }

private:
  void report(const SinkPath &Path, Term Wrong, Term Goal,
              const Assignment &Values) {
    const Type &Ty = Command.Parameters[Index].Type;
    Trigger &Planned =
        Origins
            .emplace_back(Context.originOf(
                Path,
                "the sType of this " + Ty.Name + " is " +
                    (Wrong->isFalse() ? "0" : "another structure's") +
                    ", which Vulkan forbids; set it to " + Right.Name.str(),
                ""))
            .Trigger;
    Planned.Shows = Symptom::WrongStructureType;
    Planned.Owner = Ty.Name;
    Planned.Faulty = model::Planner(Context.Ctx, Context.Configured,
                                    Context.Torch, Path, Goal, Values)
                         .faulty();
    if (Ty.IsMutable || !model::hasTrait(Command.Parameters[0].Type.Alias,
                                         model::Trait::Dispatchable))
      Planned.Obstacle = "the layer reads only the structures that a device's "
                         "commands take as input";
  }

  QueryContext &Context;
  Terms &T;
  const Signature &Command;
  unsigned Index;
  model::StructureTag Right;
};

} // namespace

/// Nearly every function does, and then needs no search.
static bool setsTag(const Function &F, int64_t Tag) {
  return any_of(F.Code, [&](const Instruction &I) {
    return I.Code == Opcode::Store && F.Code[I.A].Code == Opcode::Field &&
           F.Code[I.B].Code == Opcode::Constant &&
           F.Code[I.B].Immediate == Tag &&
           F.Names[F.Code[I.A].Immediate] == "sType";
  });
}

void checkPassedStructureType(FlowRuleContext &Context) {
  Context.watch(
      [&](const Call &Made, const Function &In) -> CheckerFactory {
        const Signature &Callee = *Made.Callee;
        for (const auto [Index, P] : enumerate(Callee.Parameters)) {
          const std::optional<model::StructureTag> Right =
              P.Type.Kind == Type::Pointer ? model::tagOf(P.Type.Name)
                                           : std::nullopt;
          if (Right &&
              model::hasTrait(Context.Code.calleeName(Made, In),
                              model::Trait::VulkanCommand) &&
              Context.Code.targets(Made, In).empty() &&
              !setsTag(In, Right->Value) && !Context.isReported(Made.Where))
            return checkerFactory<TagChecker>(std::cref(Callee), Index, *Right);
        }
        return nullptr;
      },
      /*FollowsPath=*/true);
}

} // namespace backend_tidy
