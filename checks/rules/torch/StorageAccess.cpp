// torch-storage-access: storage() and its kin on a tensor that has no storage.
#include "checks/models/Inputs.h"
#include "checks/models/Models.h"
#include "checks/models/Planner.h"
#include "checks/models/Traits.h"
#include "checks/rules/FlowRuleContext.h"
#include "checks/rules/torch/TensorEvidence.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;
using backend_tidy::model::Storage;
using backend_tidy::model::TensorKind;

namespace backend_tidy {

/// The least storage that a method needs, if it needs any.
static std::optional<Storage> storageNeededBy(const Signature &Method) {
  if (!Method.HasObject || !model::isTensor(Method.Parameters.front().Type))
    return std::nullopt;
  const StringRef Name = Method.baseName();
  if (model::hasTrait(Name, model::Trait::NeedsStorage))
    return Storage::Placeholder;
  const bool GivesPointer = Method.Result.Kind == Type::Pointer;
  if (model::hasTrait(Name, model::Trait::NeedsData) ||
      (GivesPointer && model::hasTrait(Name, model::Trait::GivesData)))
    return Storage::Real;
  return std::nullopt;
}

namespace {

class AccessChecker final : public SinkChecker {
public:
  AccessChecker(QueryContext &Context, const Signature &Method, Storage Needed)
      : Context(Context), Method(Method),
        Evidence(
            Context,
            [Needed](const TensorKind &Kind) { return Kind.Holds < Needed; },
            [](const TensorKind &Kind) {
              return Kind.Holds != Storage::Real;
            }) {}

  SmallVector<Term, 4> observe(const Site &AtSink) override {
    SmallVector<Term, 4> Values;
    for (const auto &[P, Argument] : zip(Method.Parameters, AtSink.Arguments))
      if (model::isTensor(P.Type))
        append_range(Values,
                     TensorEvidence::observe(
                         Context.Ctx.T, AtSink.Before.Objects.load(Argument)));
    return Values;
  }

  bool isPossible(const SinkPath &Path) override {
    return any_of(tensorsOf(Path), [&](const TensorEvidence::Traits &Tensor) {
      return Evidence.isPossible(Path.Condition, Tensor);
    });
  }

  Truth conclude(const SinkPath &Path) override {
    for (const TensorEvidence::Traits &Tensor : tensorsOf(Path))
      if (const auto Found = Evidence.find(*Path.In, Path.Condition, Tensor)) {
        Origins.push_back(Context.originOf(Path, messageFor(*Found),
                                           inputFor(*Found, Tensor)));
        Origins.back().Trigger = triggerFor(Path, Tensor);
        return Truth::Yes;
      }
    return Evidence.takeUndecided() ? Truth::Undecided : Truth::No;
  }

  std::string whyHarmless(const SinkPath & /*Path*/) override {
    return TensorEvidence::Absent;
  }

private:
  static SmallVector<TensorEvidence::Traits, 2>
  tensorsOf(const SinkPath &Path) {
    SmallVector<TensorEvidence::Traits, 2> Tensors;
    for (ArrayRef<Term> Rest = Path.Values; !Rest.empty();
         Rest = Rest.drop_front(3))
      Tensors.push_back({Rest[0], Rest[1], Rest[2]});
    return Tensors;
  }

  [[nodiscard]] std::string
  messageFor(const TensorEvidence::Verdict &Found) const {
    const std::string Call = "'" + Method.baseName().str() + "'";
    if (Found.Kinds.empty())
      return Call + " throws here, where has_storage() is false; check the "
                    "direction of that test";
    SmallVector<const TensorKind *> Throwing;
    SmallVector<const TensorKind *> Useless;
    for (const TensorKind *Kind : Found.Kinds)
      (Kind->Holds == Storage::None ? Throwing : Useless).push_back(Kind);
    SmallVector<std::string, 2> Effects;
    if (!Throwing.empty())
      Effects.push_back("throws for " + listOf(Throwing, "and") +
                        " tensors, which have no storage");
    if (!Useless.empty())
      Effects.push_back("gives no usable data for " + listOf(Useless, "and") +
                        " tensors, whose storage is a placeholder");
    std::string Message = Call + " " + join(Effects, ", and ");
    if (!Found.Excluded.empty())
      Message +=
          "; the test before it excludes only " + listOf(Found.Excluded, "and");
    if (!Useless.empty() || Found.Excluded.empty())
      return Message +
             (Useless.empty()
                  ? "; test has_storage() first, or copy the tensor to the CPU"
                  : "; test the device first, or copy the tensor to the CPU");
    return Message + "; test has_storage() instead";
  }

  [[nodiscard]] std::string
  inputFor(const TensorEvidence::Verdict &Found,
           const TensorEvidence::Traits &Tensor) const {
    std::string Name;
    if (Term Part = parentOf(bareValue(Tensor[TensorKind::Wrapper]));
        Part && rootOf(Part)->is(Op::Parameter))
      Name = model::spell(Context.Ctx, Part, Assignment());
    const std::string Subject = Name.empty() ? "a tensor" : Name;
    if (Found.Kinds.empty())
      return Subject + " without storage";
    const TensorKind &First = *Found.Kinds.front();
    return Subject + (First.Axis == TensorKind::Device
                          ? " on " + First.Label
                          : " that is " + First.Label);
  }

  [[nodiscard]] Trigger triggerFor(const SinkPath &Path,
                                   const TensorEvidence::Traits &Tensor) const {
    const auto &[Kind, Condition, Values] = Evidence.example();
    Trigger Planned{.Shows = Symptom::MissingStorage};
    if (Kind && Kind->Holds != Storage::None) {
      Planned.Obstacle =
          "for " + Kind->Label +
          " tensors the call returns a null pointer without an error, and a "
          "crash at its later use would confirm nothing";
      return Planned;
    }
    const model::Planner Calls(Context.Ctx, Context.Configured, Context.Torch,
                               Path, Condition, Values);
    Planned.Faulty = Calls.faulty();
    Planned.Control = Calls.withPlainTensors(
        ArrayRef(Tensor).take_front(TensorKind::Wrapper));
    if (Kind && Kind->Axis == TensorKind::Device)
      Planned.Destination = Kind->Name;
    // A typed access checks the type first.
    if (Method.Result.Name != "void" && Method.Result.Name != "float")
      Planned.Element = Method.Result.Kind == Type::Pointer
                            ? Method.Result.Name
                            : Method.Result.Element;
    return Planned;
  }

  QueryContext &Context;
  const Signature &Method;
  TensorEvidence Evidence;
};

} // namespace

void checkStorageAccess(FlowRuleContext &Context) {
  Context.watch([&](const Call &Made, const Function &) -> CheckerFactory {
    if (const std::optional<Storage> Needed = storageNeededBy(*Made.Callee);
        Needed && !Made.IsProbe)
      return checkerFactory<AccessChecker>(std::cref(*Made.Callee), *Needed);
    return nullptr;
  });
}

} // namespace backend_tidy
