#include "checks/rules/vulkan/Zeros.h"

#include "checks/engine/Fields.h"
#include "checks/ir/FieldKey.h"
#include "checks/models/Inputs.h"
#include "checks/models/Planner.h"
#include "checks/models/Traits.h"
#include "checks/support/Budget.h"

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

/// `Class::field`, if \p Place is a field of a class that keeps invariants.
static std::string fieldNameOf(const Terms &T, Term Place) {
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

ZeroChecker::ZeroChecker(QueryContext &Context, size_t Others)
    : Context(Context), T(Context.Ctx.T),
      Zeros(Context.Ctx, Context.Solve,
            [&Context](Term Place) {
              return isSizeFromOutside(Context, Place) ||
                     isConfiguredField(Context, Place) ||
                     isStrictSource(Context, Place);
            }),
      Others(Others) {}

SmallVector<Term> ZeroChecker::inputsOf(const SinkPath &Path) {
  return Zeros.inputsOf(sizesIn(Path));
}

void ZeroChecker::focus(SinkPath &Path, Term Field) {
  for (Term &Value : drop_end(Path.Values, Others))
    Value = Zeros.focus(Value, Field);
}

void ZeroChecker::prune(SinkPath &Path) {
  for (Term &Value : drop_end(Path.Values, Others))
    Value = Zeros.withoutGuessedZeros(Path, Zeros.prune(Path, Value));
}

std::vector<SmallVector<Term, 4>> ZeroChecker::causesOf(const SinkPath &Path,
                                                        Detail Level) {
  return Zeros.causesOf(Path, sizesIn(Path).size(), Level);
}

bool ZeroChecker::isPossible(const SinkPath &Path) {
  return any_of(sizesIn(Path),
                [&](Term Value) { return Zeros.isPossible(Path, Value); });
}

std::string ZeroChecker::whyHarmless(const SinkPath &Path) {
  for (Term Value : sizesIn(Path))
    for (Term Unknown : Zeros.unknownsIn(Value)) {
      Term Zeroed = T.replace(Value, {{Unknown, T.False}});
      if (!Context.Solve.mayHold(T.equal(Zeroed, T.False)))
        continue;
      std::string Name = model::spell(Context.Ctx, Unknown, Assignment());
      return "unknown source: nothing shows that " +
             (Name.empty() || Name.starts_with('(')
                  ? "a value computed out of sight"
                  : "'" + Name + "'") +
             " can be 0" +
             (T.keyOf(Unknown).empty() || Name.empty() || Name.starts_with('(')
                  ? ""
                  : "; if it can, list it under 'sources' in the "
                    "configuration, as Class::field");
    }
  if (any_of(sizesIn(Path), [&](Term Value) {
        return Context.Solve.mayHold(T.equal(Value, T.False)) &&
               any_of(armsOf(bareValue(Value)), std::mem_fn(&Node::isFalse));
      }))
    return Path.Field.empty()
               ? "no evidence: only an unknown value, or another method's "
                 "write, decides whether a literal 0 gets here"
               : "no evidence: this leaves 0 in '" +
                     FieldKey::parse(Path.Field).Name.str() +
                     "', but another method may set it before it is read";
  return "safe: the value cannot be 0 here, for sizes up to " +
         std::to_string(budget::MaxExtent);
}

std::vector<Setting> ZeroChecker::hintsFor(const SinkPath &Path) {
  std::vector<Setting> Hints;
  for (Term Value : sizesIn(Path))
    for (Term Unknown : Zeros.unknownsIn(Value))
      if (Unknown->is(Op::Parameter))
        Hints.emplace_back(
            "entry-points",
            Context.Code.functions()[Terms::parameterOwner(Unknown)].name());
      else if (Unknown->is(Op::Unknown))
        Hints.emplace_back("sources", T.appliedFunction(Unknown));
      else
        Hints.emplace_back("sources", fieldNameOf(T, Unknown));
  return Hints;
}

std::string messageForZero(const model::Requirement &Need, Term Value,
                           StringRef Skipped) {
  std::string Message =
      Need.Label + (Value->isFalse() ? " is 0 here" : " can be 0 here");
  if (!Need.Vuid.empty())
    Message += ", which Vulkan forbids (" + Need.Vuid + ")";
  return Message + (Value->isFalse()
                        ? "; set it before the call, or skip " + Skipped.str()
                        : "; skip " + Skipped.str() + " for empty input");
}

Origin originOfZero(QueryContext &Context, const SinkPath &Path,
                    const model::Requirement &Need, Term Value,
                    const ZeroAnswer &Found, std::string Message) {
  Terms &T = Context.Ctx.T;
  // A literal may be left by a loop over nothing, whose bound is then the
  // input.
  auto Named = Found.Causes;
  if (Named.empty())
    copy_if(variablesIn(Value), std::back_inserter(Named), [&](Term Chooser) {
      return Chooser->is(Op::Select) && rootOf(Chooser)->is(Op::Parameter) &&
             Found.Values.valueOr(Chooser, 1) == 0;
    });
  Origin From =
      Context.originOf(Path, std::move(Message),
                       model::describeInput(Context.Ctx, *Path.origin().In,
                                            Named, Found.Values));
  for (const Read &R : Path.Reads) {
    Term Size = R.Size->is(Op::Source) ? (*R.Size)[0] : R.Size;
    if (Found.Causes.empty() || Size != Found.Causes.front())
      continue;
    if (const std::string Name = model::spell(Context.Ctx, Size, Found.Values);
        !Name.empty())
      From.Notes.push_back({*R.Where, Need.Label + " comes from " + Name});
    break;
  }
  const model::Planner Calls(
      Context.Ctx, Context.Configured, Context.Torch, Path,
      T.both(T.equal(Value, T.False), Path.Condition), Found.Values);
  From.Trigger = {.Shows = Symptom::InvalidCall,
                  .Vuid = Need.Vuid,
                  .Faulty = Calls.faulty(),
                  .Control = Calls.withLargerSizes(Value, Found.Causes)};
  return From;
}

} // namespace backend_tidy
