#include "checks/rules/sizes/Sources.h"

#include "checks/engine/Fields.h"
#include "checks/ir/FieldKey.h"
#include "checks/models/Traits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy {

static bool isSize(const Parameter &P) {
  if (P.Type.Kind != Type::Integer ||
      model::hasWord(P.Name, model::Trait::NotSizeWord))
    return false;
  return model::hasWord(P.Name, model::Trait::SizeWord) ||
         (P.Type.Alias == "size_t" && P.Name != "i") ||
         StringRef(P.Type.Alias).ends_with("DeviceSize");
}

/// Whether \p F takes \p Size as Vulkan's own commands do. As a callback it
/// stands in for one, in a layer or a table of wrappers, and its callers owe it
/// the same.
static bool isLikeCommand(const Signature &F, const Parameter &Size) {
  return model::hasTrait(F.Parameters[F.HasObject ? 1 : 0].Type.Alias,
                         model::Trait::Dispatchable) &&
         model::hasTrait(Size.Type.Alias, model::Trait::CommandSize);
}

/// Whether \p Handle is read from an argument of \p F, or from what that holds.
static bool isHandedIn(const Function &F, Value Handle) {
  while (is_contained({Opcode::Load, Opcode::Field}, F.Code[Handle].Code))
    Handle = F.Code[Handle].A;
  return F.Code[Handle].Code == Opcode::Argument ||
         any_of(F.Code, [&](const Instruction &I) {
           return I.Code == Opcode::Store && I.A == Handle &&
                  F.Code[I.B].Code == Opcode::Argument;
         });
}

/// Whether \p F records the command that it is named after, into a command
/// buffer of its caller's. Its callers then owe it what they owe that command.
static bool wrapsCommand(const Function &F) {
  std::string Name = F.Interface->baseName().lower();
  erase(Name, '_');
  return any_of(F.Calls, [&](const Call &Made) {
    StringRef Command = Made.Callee->baseName();
    Command.consume_front("PFN_");
    Command.consume_front("vkCmd");
    return model::hasTrait(Made.Callee->Name, model::Trait::Records) &&
           StringRef(Name).contains_insensitive(Command.split('2').first) &&
           !Made.Arguments.empty() && isHandedIn(F, Made.Arguments.front());
  });
}

/// Whether \p Place is a size that callers outside the project pass in.
static bool isSizeFromOutside(const QueryContext &Context, Term Place) {
  if (Place->is(Op::Contents))
    Place = (*Place)[0];
  if (!Place->is(Op::Parameter))
    return false;
  const Program &Code = Context.Ctx.Code;
  const Function &F = Code.functions()[Terms::parameterOwner(Place)];
  const Parameter &P = F.Interface->Parameters[Terms::parameterIndex(Place)];
  if (Context.isEntryPoint(F))
    return P.Type.Kind == Type::Integer;
  if (!isSize(P))
    return false;
  const bool IsCalledUnseen =
      Context.isCalledFromOutside(F)
          ? !isLikeCommand(*F.Interface, P)
          : Code.isComplete() &&
                (F.IsOverride ||
                 (Code.isAddressTaken(F) && !isLikeCommand(*F.Interface, P)));
  return IsCalledUnseen && !wrapsCommand(F);
}

std::string fieldNameOf(const Terms &T, Term Place) {
  const FieldKey Key = FieldKey::parse(T.keyOf(Place));
  return Key.hasClass() ? FieldKey{Key.Name, Key.Class}.str() : "";
}

/// A field under `sources` may be 0, whatever its writers leave there.
static bool isConfiguredField(const QueryContext &Context, Term Place) {
  if (!Place->is(Op::Select) || !isInput(Place))
    return false;
  const std::string Name = fieldNameOf(Context.Ctx.T, Place);
  return !Name.empty() && matchesAny(Context.Configured.Sources, Name);
}

/// Whether \p Parameter is of a type that only a driver fills in.
static bool isDriversAnswer(const Program &Code, Term Parameter) {
  return model::hasTrait(
      Code.functions()[Terms::parameterOwner(Parameter)]
          .Interface->Parameters[Terms::parameterIndex(Parameter)]
          .Type.Name,
      model::Trait::DriversAnswer);
}

/// With `strict`, any number that the project does not compute may be zero.
static bool isStrictSource(const QueryContext &Context, Term Place) {
  if (!Context.Configured.IsStrict || keptField(Context.Ctx, Place))
    return false;
  Term Root = rootOf(Place);
  if (Root->is(Op::Unknown))
    return Root->Why == UnknownKind::Foreign ||
           (Root->Why == UnknownKind::Unseen &&
            !Context.Ctx.T.appliedFunction(Root).empty());
  return Root->is(Op::Global) ||
         (Root->is(Op::Parameter) && !isDriversAnswer(Context.Code, Root));
}

bool isSizeSource(const QueryContext &Context, Term Place) {
  return isSizeFromOutside(Context, Place) ||
         isConfiguredField(Context, Place) || isStrictSource(Context, Place);
}

} // namespace backend_tidy
