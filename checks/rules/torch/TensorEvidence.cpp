#include "checks/rules/torch/TensorEvidence.h"

#include "checks/engine/Fields.h"
#include "checks/engine/OpaqueGuards.h"
#include "checks/models/Models.h"
#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;
using backend_tidy::model::TensorKind;

namespace backend_tidy {

/// What a tensor is when no test names it: on a device that PyTorch does not
/// have yet, and strided.
constexpr std::array<int64_t, 2> Unnamed{127, 0};

std::string listOf(ArrayRef<const TensorKind *> Kinds, StringRef Last) {
  std::string List;
  for (const auto [Index, Kind] : enumerate(Kinds)) {
    if (Index != 0)
      List += Index + 1 == Kinds.size() ? " " + Last.str() + " " : ", ";
    List += Kind->Label;
  }
  return List;
}

TensorEvidence::Traits TensorEvidence::observe(Terms &T, Term Tensor) {
  return {model::deviceOf(T, Tensor), model::layoutOf(T, Tensor),
          model::hasStorage(T, Tensor)};
}

Term TensorEvidence::isOf(const TensorKind &Kind, const Traits &Tensor) {
  const std::optional<int64_t> Value = Context.Torch.valueOf(Kind);
  return Value ? T.equal(Tensor[Kind.Axis], *Value) : nullptr;
}

bool TensorEvidence::mayHold(Term Condition) {
  return Context.Solve.mayHold(Condition);
}

bool TensorEvidence::holds(Term Condition, const Traits &Tensor,
                           const TensorKind *Kind) {
  Answer Found = solveDespiteUnseenGuards(
      T, Context.Solve, {Condition, T.True, T.True}, variablesIn(Tensor));
  IsUndecided |= Found.Holds == Truth::Undecided;
  if (Found.Holds != Truth::Yes)
    return false;
  if (!Best.Condition || (Kind && Best.Kind && Kind->Holds < Best.Kind->Holds))
    Best = {Kind, Condition, std::move(Found.Values)};
  return true;
}

bool TensorEvidence::reaches(Term Condition, const TensorKind &Kind,
                             const Traits &Tensor) {
  Term Is = isOf(Kind, Tensor);
  if (!Is || !IsUnfit(Kind))
    return false;
  if (Kind.Holds == model::Storage::None)
    Is = T.both(Is, T.negate(Tensor[TensorKind::Wrapper]));
  return holds(T.both(Is, Condition), Tensor, &Kind);
}

bool TensorEvidence::isPossible(Term Condition, const Traits &Tensor) {
  if (!dependsOnCallers(Tensor) && keptFieldsIn(Context.Ctx, Tensor).empty())
    return findOnPath(Condition, Tensor).has_value();
  Term IsUnfitting = T.negate(Tensor[TensorKind::Wrapper]);
  for (const TensorKind &Kind : Context.Configured.Kinds)
    if (Term Is = isOf(Kind, Tensor);
        Is && IsUnfit(Kind) && Kind.Holds != model::Storage::None)
      IsUnfitting = T.either(IsUnfitting, Is);
  return Context.Solve.isPlausible(IsUnfitting,
                                   conditionsOn(T, Condition, Tensor));
}

/// The kinds worth solving the whole of a long condition for: those that its
/// part on this tensor allows and, for a device, that some test names.
TensorEvidence::Kinds TensorEvidence::suspects(Term Condition,
                                               const Traits &Tensor,
                                               TensorKind::Category Axis) {
  DenseSet<Term> Named{Tensor[Axis]};
  forEachPart(Condition, [&](Term Part) {
    if (Part->is(Op::Equal))
      Named.insert((*Part)[1]);
  });
  Term Own = conditionsOn(T, Condition, Tensor[Axis]);
  Kinds Suspects;
  Term IsAny = T.False;
  for (const TensorKind &Kind : Context.Configured.Kinds)
    if (const std::optional<int64_t> Value = Context.Torch.valueOf(Kind);
        Value && Kind.Axis == Axis && IsUnfit(Kind) &&
        (Axis == TensorKind::Layout || Named.contains(T.constant(*Value)))) {
      Suspects.push_back(&Kind);
      IsAny = T.either(IsAny, isOf(Kind, Tensor));
    }
  // One question usually rules out all.
  if (!mayHold(T.both(IsAny, Own)))
    return {};
  erase_if(Suspects, [&](const TensorKind *Kind) {
    return !mayHold(T.both(isOf(*Kind, Tensor), Own));
  });
  return Suspects;
}

void TensorEvidence::findOnAxis(Term Condition, const Traits &Tensor,
                                TensorKind::Category Axis, Kinds &Found) {
  Term Place = bareValue(Tensor[Axis]);
  if (Place->is(Op::Choice) && Place->Arms <= budget::MaxTensorArms) {
    for (const bool Taken : {true, false}) {
      Traits Arm = Tensor;
      Arm[Axis] = T.convert((*Place)[Taken ? 1 : 2], {8, true});
      Term Chosen = Taken ? (*Place)[0] : T.negate((*Place)[0]);
      findOnAxis(T.both(Condition, Chosen), Arm, Axis, Found);
    }
    return;
  }
  if (!Place->isConstant() && !hasPart(Condition, Place))
    return;
  const Kinds Suspects = suspects(Condition, Tensor, Axis);
  const bool IsForced =
      !Suspects.empty() &&
      !mayHold(T.both(T.equal(Tensor[Axis], Unnamed[Axis]), Condition));
  for (const TensorKind &Kind : make_pointee_range(Suspects)) {
    Term Is = isOf(Kind, Tensor);
    if (is_contained(Found, &Kind) || (!IsForced && !hasPart(Condition, Is)))
      continue;
    // Or else the test for this kind must open a way that others do not have.
    Term IsOwnWay =
        IsForced ? T.True : T.negate(T.replace(Condition, {{Is, T.False}}));
    if (reaches(T.both(Condition, IsOwnWay), Kind, Tensor))
      Found.push_back(&Kind);
  }
}

std::optional<TensorEvidence::Verdict>
TensorEvidence::findList(Term Condition, const Traits &Tensor) {
  Verdict List;
  for (const TensorKind &Kind : Context.Configured.Kinds)
    if (Term Is = isOf(Kind, Tensor);
        Is && IsListed(Kind) && !Is->isConstant() && hasPart(Condition, Is))
      List.Excluded.push_back(&Kind);
  if (List.Excluded.size() < 2)
    return std::nullopt;
  // A kind is on the list if its own test is what keeps it out.
  erase_if(List.Excluded, [&](const TensorKind *Kind) {
    Term Is = isOf(*Kind, Tensor);
    return mayHold(T.both(Is, Condition)) ||
           !mayHold(T.both(Is, T.replace(Condition, {{Is, T.False}})));
  });
  if (List.Excluded.size() < 2)
    return std::nullopt;
  for (const TensorKind &Kind : Context.Configured.Kinds)
    if (reaches(Condition, Kind, Tensor))
      List.Kinds.push_back(&Kind);
  if (List.Kinds.empty())
    return std::nullopt;
  return List;
}

std::optional<TensorEvidence::Verdict>
TensorEvidence::findOnPath(Term Condition, const Traits &Tensor) {
  Verdict Found;
  for (const auto Axis : {TensorKind::Device, TensorKind::Layout})
    findOnAxis(Condition, Tensor, Axis, Found.Kinds);
  if (!Found.Kinds.empty())
    return Found;
  if (Term HasStorage = Tensor[TensorKind::Wrapper];
      hasPart(Condition, HasStorage) &&
      !mayHold(T.both(HasStorage, Condition)) && holds(Condition, Tensor))
    return Found;
  return findList(Condition, Tensor);
}

std::optional<TensorEvidence::Verdict>
TensorEvidence::findInKernel(const Function &Start,
                             const model::Kernel &Registered, Term Condition,
                             const Traits &Tensor) {
  SmallVector<Term> Inputs;
  for (const auto [Index, P] : enumerate(Start.Interface->Parameters)) {
    Term Passed = T.parameter(Start.Index, Index);
    if (P.Type.IsReference)
      Passed = T.contents(Passed);
    if (model::isTensor(P.Type))
      Inputs.push_back(Passed);
    else if (model::isContainer(P.Type) && P.Type.Element == "at::Tensor")
      Inputs.push_back(T.select(Passed, T.False));
  }
  if (Inputs.empty() ||
      matchesAny(Context.Configured.CrossDeviceOperators,
                 StringRef(Registered.Operator).split('.').first))
    return findOnPath(Condition, Tensor);

  const Traits First = observe(T, Inputs.front());
  const TensorKind *Wrapper = nullptr;
  for (const TensorKind &Kind : Context.Configured.Kinds) {
    // Dense and sparse operands mix, so a layout's key says too little of
    // several.
    if (!matchesAny(Kind.DispatchKeys, Registered.DispatchKey) ||
        (Kind.Axis != TensorKind::Device && IsUnfit(Kind) && Inputs.size() > 1))
      continue;
    if (Kind.Axis == TensorKind::Wrapper && IsUnfit(Kind)) {
      Wrapper = &Kind;
      Condition = T.both(Condition, T.negate(First[TensorKind::Wrapper]));
    } else if (Term Is = isOf(Kind, First)) {
      Condition = T.both(Condition, Is);
    }
  }
  std::optional<Verdict> Found = findOnPath(Condition, Tensor);
  if (Found && Found->Kinds.empty() && Wrapper)
    Found->Kinds.push_back(Wrapper);
  return Found;
}

std::optional<TensorEvidence::Verdict>
TensorEvidence::find(const Function &Start, Term Condition,
                     const Traits &Tensor) {
  Best = {};
  const ArrayRef<model::Kernel> Registrations = Context.kernels(Start);
  if (Registrations.empty())
    return findOnPath(Condition, Tensor);
  std::optional<Verdict> All;
  for (const model::Kernel &Registered : Registrations) {
    std::optional<Verdict> Found =
        findInKernel(Start, Registered, Condition, Tensor);
    if (Found && !All)
      All = std::move(Found);
    else if (Found)
      copy_if(Found->Kinds, std::back_inserter(All->Kinds),
              [&](const TensorKind *Kind) {
                return !is_contained(All->Kinds, Kind);
              });
  }
  return All;
}

} // namespace backend_tidy
