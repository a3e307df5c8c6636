// torch-as-strided-support: arbitrary strides on a device that cannot hold
// them.
#include "checks/models/Inputs.h"
#include "checks/models/Models.h"
#include "checks/models/Planner.h"
#include "checks/models/Traits.h"
#include "checks/rules/FlowRuleContext.h"
#include "checks/rules/torch/TensorEvidence.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;
using backend_tidy::model::TensorKind;

namespace backend_tidy {

/// `as_strided` or `empty_strided` for one of their forms; else empty.
static StringRef operatorOf(const Signature &Callee) {
  StringRef Name = Callee.baseName();

  Name.consume_back("_symint");
  Name.consume_back("_");
  Name.consume_front("new_");
  return model::hasTrait(Name, model::Trait::SetsStrides) &&
                 model::hasTrait(Callee.scope(), model::Trait::OperatorScope)
             ? Name
             : "";
}

/// A backend that has a kernel for the operator emulates it, as XLA does.
static bool isEmulated(const FlowRuleContext &Context, StringRef Operator,
                       const TensorKind &Device) {
  if (any_of(Context.Torch.Kernels, [&](const model::Kernel &K) {
        return K.DispatchKey == Device.Name &&
               StringRef(K.Operator).split("::").second == Operator;
      }))
    return true;
  // Generated registrations are often not in the database.
  return any_of(Context.Code.functions(), [&](const Function &F) {
    return F.Interface->baseName().starts_with(Operator) &&
           StringRef(F.name()).contains_insensitive(Device.Name);
  });
}

static bool anyPart(Term Value, function_ref<bool(Term)> Accept) {
  bool Found = false;
  walk(Value, [&](Term Part) {
    Found |= Accept(Part);
    return !Found && !Part->is(Op::Unknown);
  });
  return Found;
}

namespace {

class Striding final : public SinkChecker {
public:
  Striding(QueryContext &Context, const Signature &Callee,
           TensorEvidence::Kinds Unfit)
      : Context(Context), T(Context.Ctx.T), Callee(Callee),
        Unfit(std::move(Unfit)),
        Evidence(
            Context,
            [this](const TensorKind &Kind) {
              return is_contained(this->Unfit, &Kind);
            },
            [](const TensorKind &Kind) { return !Kind.HasStrides; }) {}

  /// The device of the result, its sizes and its strides.
  SmallVector<Term, 4> observe(const Site &AtSink) override {
    Term Device = T.False;
    SmallVector<Term, 4> Values{nullptr};
    for (const auto &[P, Argument] : zip(Callee.Parameters, AtSink.Arguments)) {
      Term Value =
          P.Type.IsReference ? AtSink.Before.Objects.load(Argument) : Argument;
      if (model::isContainer(P.Type))
        Values.push_back(Value);
      else if (model::isTensor(P.Type))
        Device = T.select(Value, model::key::Device);
      else if (P.Type.Name == "c10::TensorOptions")
        Device = T.choice(
            T.convert(T.select(Value, model::key::HasDevice), BoolType),
            T.select(Value, model::key::Device), Device);
      else if (model::isOptional(P.Type) && P.Type.Element == "c10::Device")
        Device =
            T.choice(T.convert(T.select(Value, model::key::Engaged), BoolType),
                     T.select(Value, model::key::Value), Device);
    }
    Values[0] = Device;
    Values.resize(3, T.False);
    return Values;
  }

  bool isPossible(const SinkPath &Path) override {
    Term Device = traitsOf(Path)[TensorKind::Device];
    Term IsUnfit = T.False;
    for (const TensorKind *Kind : Unfit)
      IsUnfit =
          T.either(IsUnfit, T.equal(Device, *Context.Torch.valueOf(*Kind)));
    return Context.Solve.mayHold(
        T.both(IsUnfit, conditionsOn(T, Path.Condition, Device)));
  }

  Truth conclude(const SinkPath &Path) override {
    if (!areArbitrary(Path.Values[1], Path.Values[2]))
      return Truth::No;
    const TensorEvidence::Traits Tensor = traitsOf(Path);
    const std::string Call = "'" + Callee.baseName().str() + "'";
    if (const auto Found = Evidence.find(*Path.In, Path.Condition, Tensor);
        Found && !Found->Kinds.empty())
      return report(Path, Call + " gives arbitrary strides to " +
                              listOf(Found->Kinds, "and") +
                              " tensors, which cannot hold them; make a "
                              "contiguous tensor there instead");
    if (!isChosenByCaller(Path))
      return Evidence.takeUndecided() ? Truth::Undecided : Truth::No;
    TensorEvidence::Kinds Reaching;
    copy_if(Unfit, std::back_inserter(Reaching), [&](const TensorKind *Kind) {
      return Evidence.reaches(Path.Condition, *Kind, Tensor);
    });
    if (Reaching.empty())
      return Evidence.takeUndecided() ? Truth::Undecided : Truth::No;
    return report(Path, Call +
                            " takes a tensor's strides to a device that the "
                            "caller chooses, and " +
                            listOf(Reaching, "and") +
                            " cannot hold them; test supports_as_strided() on "
                            "that device first");
  }

  std::string whyHarmless(const SinkPath & /*Path*/) override {
    return TensorEvidence::Absent;
  }

private:
  /// Storage plays no part here.
  TensorEvidence::Traits traitsOf(const SinkPath &Path) {
    return {T.convert(Path.Values[0], {8, true}), T.False, NoMatter};
  }

  bool areOfATensor(Term Strides) {
    return anyPart(Strides, [&](Term Part) {
      return T.keyOf(Part) == model::key::Strides &&
             rootOf(Part)->is(Op::Parameter);
    });
  }

  /// Whether they come from outside, or are written out and not contiguous.
  bool areArbitrary(Term Sizes, Term Strides) {
    if (areOfATensor(Strides) || rootOf(Strides)->is(Op::Parameter))
      return true;
    Term Rank = T.length(Strides);
    if (!Rank->isConstant())
      return false;
    Term Contiguous = T.True;
    for (int64_t Axis = Rank->Value - 1; Axis >= 0; --Axis) {
      Term Size = T.select(Sizes, T.constant(Axis));
      Term Stride = T.select(Strides, T.constant(Axis));
      if (Size != T.True && Stride != Contiguous && Stride->isConstant() &&
          (Contiguous->isConstant() || Stride->Value <= 1))
        return true;
      Contiguous = T.binary(Op::Mul, Contiguous, Size);
    }
    return false;
  }

  /// A backend's kernel is called only for its own device.
  bool isChosenByCaller(const SinkPath &Path) {
    if (!areOfATensor(Path.Values[2]) ||
        any_of(Context.kernels(*Path.In), [](const model::Kernel &K) {
          return !K.DispatchKey.empty() &&
                 !StringRef(K.DispatchKey).starts_with("Composite");
        }))
      return false;
    return anyPart(Path.Values[0], [&](Term Part) {
      if (!Part->is(Op::Parameter) ||
          Terms::parameterOwner(Part) != Path.In->Index)
        return false;
      const Type &Ty =
          Path.In->Interface->Parameters[Terms::parameterIndex(Part)].Type;
      return model::hasTrait(model::isOptional(Ty) ? Ty.Element : Ty.Name,
                             model::Trait::NamesDevice);
    });
  }

  Truth report(const SinkPath &Path, std::string Message) {
    const auto &[Kind, Condition, Values] = Evidence.example();
    Term Place = bareValue(Path.Values[0]);
    const bool IsTensors = T.keyOf(Place) == model::key::Device;
    const std::string Name =
        model::spell(Context.Ctx, IsTensors ? parentOf(Place) : Place, Values);
    Origin From = Context.originOf(
        Path, std::move(Message),
        Name.empty() || !rootOf(Place)->is(Op::Parameter)
            ? "a tensor on " + Kind->Label
            : Name + (IsTensors ? " on " : " = ") + Kind->Label);
    const model::Planner Calls(Context.Ctx, Context.Configured, Context.Torch,
                               Path, Condition, Values);
    From.Trigger = {.Shows = Symptom::UnsupportedStrides,
                    .Faulty = Calls.faulty(),
                    .Control = Calls.withPlainTensors(Path.Values[0]),
                    .Destination = Kind->Name};
    Origins.push_back(std::move(From));
    return Truth::Yes;
  }

  QueryContext &Context;
  Terms &T;
  const Signature &Callee;
  TensorEvidence::Kinds Unfit;
  TensorEvidence Evidence;
  Term NoMatter = T.convert(T.unknown(UnknownKind::Derived), BoolType);
};

} // namespace

void checkAsStridedSupport(FlowRuleContext &Context) {
  StringMap<TensorEvidence::Kinds> UnfitFor;
  for (const StringRef Operator : model::namesWith(model::Trait::SetsStrides))
    for (const TensorKind &Kind : Context.Configured.Kinds)
      if (Kind.Axis == TensorKind::Device && !Kind.HasStrides &&
          Context.Torch.valueOf(Kind) &&
          !Context.dependOn(isEmulated(Context, Operator, Kind)))
        UnfitFor[Operator].push_back(&Kind);
  Context.watch([&](const Call &Made, const Function &) -> CheckerFactory {
    const auto Unfit = UnfitFor.find(operatorOf(*Made.Callee));
    if (Unfit == UnfitFor.end())
      return nullptr;
    return checkerFactory<Striding>(std::cref(*Made.Callee), Unfit->second);
  });
}

} // namespace backend_tidy
