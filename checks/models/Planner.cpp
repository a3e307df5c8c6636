#include "checks/models/Planner.h"

#include "checks/engine/Fields.h"
#include "checks/ir/FieldKey.h"
#include "checks/models/Models.h"
#include "checks/models/SourceFunctions.h"
#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace backend_tidy::flow;

namespace backend_tidy::model {

/// The values of DeviceType::CPU and Layout::Strided.
constexpr int64_t Plain = 0;

static SmallVector<Term> inputsIn(ArrayRef<Term> Roots) {
  SmallVector<Term> Inputs = variablesIn(Roots);
  erase_if(Inputs, [](Term Variable) {
    return !Variable->isPlace() || !rootOf(Variable)->is(Op::Parameter);
  });
  return Inputs;
}

Planner::Planner(AnalysisContext &Ctx, const Settings &Configured,
                 const TorchFacts &Torch, const SinkPath &Path, Term Goal,
                 const Assignment &Found)
    : Ctx(Ctx), Configured(Configured), Torch(Torch), Path(Path), Goal(Goal),
      Values(Found), Inputs(inputsIn(Goal)) {
  // The solver has tied a product to its elements, if any of them mattered.
  for (Term Product : to_vector(Inputs))
    for (int64_t At = -1;
         Product->is(Op::Product) && At < budget::MaxListElements; ++At)
      if (Term Part = Ctx.T.select((*Product)[0],
                                   At < 0 ? Ctx.T.Length : Ctx.T.constant(At));
          Values.contains(Part) && !is_contained(Inputs, Part))
        Inputs.push_back(Part);
  simplify();
  for (Term Variable : variablesIn(Goal))
    if (Variable->is(Op::Unknown) && Values.valueOr(Variable, 1) == 0 &&
        matchesAny(Configured.Sources, Ctx.T.appliedFunction(Variable)))
      if (Term Input = inputThatEmpties(Ctx, Variable)) {
        Emptied.emplace_back(Variable, Input);
        Values[Input] = 0;
        if (!is_contained(Inputs, Input))
          Inputs.push_back(Input);
      }
}

/// The solver's choices are arbitrary where the fault allows several. The usual
/// value is likelier to pass the checks that the analysis could not read.
void Planner::simplify() {
  const TensorKind *Home =
      Torch.deviceOfKernel(Path.In->Interface->Id, Configured);
  const int64_t Device = Home ? Torch.valueOf(*Home).value_or(Plain) : Plain;
  Evaluation Fault(Goal, Values);
  const auto HoldsWith = [&](Term Variable, int64_t Tried) {
    Fault.set(Variable, Tried);
    const bool Holds = Fault[Goal] != 0;
    Fault.set(Variable, Values.valueOr(Variable, 1));
    return Holds;
  };
  DenseSet<Term> Multiplied;
  for (Term Variable : Inputs)
    if (Variable->is(Op::Product))
      Multiplied.insert((*Variable)[0]);
  erase_if(Inputs, [&](Term Variable) {
    if (Variable->is(Op::Select) && Multiplied.contains((*Variable)[0]))
      return false;
    const StringRef Key = Ctx.T.keyOf(Variable);
    const bool IsChoice = is_contained(
        {key::Device, key::Layout, key::Engaged, key::HasStorage}, Key);
    const int64_t Usual = Key == key::Device                   ? Device
                          : IsChoice && Key != key::HasStorage ? 0
                                                               : 1;
    if (!HoldsWith(Variable, Usual) ||
        (!IsChoice && !(HoldsWith(Variable, 0) && HoldsWith(Variable, 2) &&
                        HoldsWith(Variable, budget::MaxExtent))))
      return false;
    Fault.set(Variable, Values[Variable] = Usual);
    return true;
  });
}

/// A product, an element of a list, or a length other than a tensor's rank.
bool Planner::isSize(Term Variable) const {
  if (Ctx.T.keyOf(Variable) == LengthKey)
    return Ctx.T.keyOf((*Variable)[0]) != key::Sizes;
  return Variable->is(Op::Product) ||
         (Variable->is(Op::Select) && Ctx.T.keyOf(Variable).empty());
}

Plan Planner::withLargerSizes(Term Value, ArrayRef<Term> Causes) const {
  const SmallVector<Term> Operands = inputsIn(Value);
  // A control that still reaches the sink says the most.
  for (const bool MustReach : {true, false})
    for (const bool RaisesAll : {false, true})
      for (const int64_t Size : {int64_t{3}, int64_t{64}, budget::MaxExtent}) {
        Assignment Raised = Values;
        for (Term Variable : Inputs)
          if (is_contained(Causes, Variable) ||
              (Values.valueOr(Variable, 1) == 0 &&
               (isSize(Variable) ||
                (RaisesAll && is_contained(Operands, Variable)))))
            Raised[Variable] = Size;
        for (const auto &[Call, Input] : Emptied)
          Raised[Call] = Raised[Input] = Size;
        if (evaluate(Goal, Raised) == 0 &&
            (!MustReach || evaluate(Path.Condition, Raised) != 0))
          return planFor(Raised);
      }
  return {};
}

Plan Planner::withSmallerSize(Term Size) const {
  for (const bool MustReach : {true, false})
    for (const int64_t Small : {int64_t{3}, int64_t{64}, budget::MaxExtent}) {
      Assignment Lowered = Values;
      // Other sizes may have to equal it.
      for (Term Variable : Inputs)
        if (Values.valueOr(Variable, 1) == Values.valueOr(Size, 1))
          Lowered[Variable] = Small;
      if (evaluate(Goal, Lowered) == 0 &&
          (!MustReach || evaluate(Path.Condition, Lowered) != 0))
        return planFor(Lowered);
    }
  return {};
}

Plan Planner::withPlainTensors(ArrayRef<Term> Subject) const {
  const SmallVector<Term> Chooses = inputsIn(Subject);
  if (Chooses.empty())
    return {};
  Planner Control = *this;
  for (Term Variable : Chooses)
    if (!is_contained(Inputs, Variable))
      Control.Inputs.push_back(Variable);
  for (Term Variable : Control.Inputs)
    if (const StringRef Key = Ctx.T.keyOf(Variable); Key == key::HasStorage)
      Control.Values[Variable] = 1;
    else if (Key == key::Device || Key == key::Layout ||
             is_contained(Chooses, Variable))
      Control.Values[Variable] = Plain;
  return Control.faulty();
}

InputSpec &Planner::locate(Term Place, const Assignment &Chosen,
                           InputSpec &Arguments) const {
  if (Place->is(Op::Parameter))
    return Arguments.Parts[utostr(Terms::parameterIndex(Place))];
  InputSpec &Whole = locate((*Place)[0], Chosen, Arguments);
  if (Place->is(Op::Source) ||
      (Place->is(Op::Contents) && (*Place)[0]->is(Op::Offset)))
    return Whole;
  if (Place->is(Op::Contents) || Place->is(Op::Product))
    return Whole.Parts["0"];
  Term Key = (*Place)[1];
  return Whole
      .Parts[Key->is(Op::Name) ? FieldKey::parse(Ctx.T.text(Key)).Name.str()
                               : itostr(evaluate(Key, Chosen))];
}

Plan Planner::planFor(const Assignment &Chosen) const {
  // Where no condition speaks of a list's elements, the first makes its
  // product.
  const auto IsImplied = [&](Term Product) {
    return Product->is(Op::Product) && any_of(Inputs, [&](Term Other) {
             return Other->is(Op::Select) && (*Other)[0] == (*Product)[0] &&
                    Ctx.T.keyOf(Other).empty();
           });
  };
  Plan Calls;
  const auto Add = [&](const Function &F) {
    InputSpec Arguments;
    for (Term Variable : Inputs) {
      if (Terms::parameterOwner(rootOf(Variable)) != F.Index ||
          IsImplied(Variable))
        continue;
      InputSpec &Set = locate(Variable, Chosen, Arguments);
      Set.Number = Chosen.valueOr(Variable, 1);
      // Any other number may be a c10::Device.
      const auto Axis = Ctx.T.keyOf(Variable) == key::Layout
                            ? TensorKind::Layout
                            : TensorKind::Device;
      for (const TensorKind &Kind : Configured.Kinds)
        if (Kind.Axis == Axis && Torch.valueOf(Kind) == Set.Number)
          Set.Kind = Kind.Name;
    }
    Calls.push_back({F.Interface->Id, F.name(), F.Where, std::move(Arguments)});
  };
  Add(*Path.In);
  for (const SinkPath *Step = &Path; Step; Step = Step->Rest)
    if (!Step->Field.empty())
      Add(*Step->Rest->In);
  return Calls;
}

} // namespace backend_tidy::model
