// Lowers variables and pointers. An invocation's own variables are registers.
#include "checks/kernel/Lowering.h"
#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"

#include <stdexcept>

using namespace llvm;
using backend_tidy::spirv::word;
using spv::StorageClass;

namespace backend_tidy::kernel {

const std::vector<uint8_t> &Lowering::widthsOf(Id Type) {
  if (const auto Known = Widths.find(Type); Known != Widths.end())
    return Known->second;
  const spirv::Instruction &Ty = Of.definition(Type);
  std::vector<uint8_t> Made;
  if (Ty.Code == Op::OpTypeStruct) {
    for (const Id Member : Ty.Operands)
      append_range(Made, widthsOf(Member));
  } else if (Ty.Code == Op::OpTypeVector || Ty.Code == Op::OpTypeMatrix ||
             Ty.Code == Op::OpTypeArray) {
    const std::vector<uint8_t> &Element = widthsOf(Ty[0]);
    // Where a subgroup's size or a default of 0 gives the length, one will do.
    const uint64_t Length =
        Ty.Code != Op::OpTypeArray
            ? Ty[1]
            : std::max<uint64_t>(knownValue(valueOf(Ty[1])[0]).value_or(1), 1);
    if (Length > budget::MaxKernelSize / std::max<size_t>(Element.size(), 1))
      throw std::runtime_error("one of its arrays is too large");
    for (uint64_t Index = 0; Index < Length; ++Index)
      append_range(Made, Element);
  } else {
    Made.push_back(Ty.Code == Op::OpTypeInt ? Ty[0]
                                            : Ty.Code == Op::OpTypeBool);
  }
  return Widths[Type] = std::move(Made);
}

uint32_t Lowering::offsetOf(Id Whole, uint32_t Index) {
  const spirv::Instruction &Ty = Of.definition(Whole);
  if (Ty.Code != Op::OpTypeStruct)
    return Index * widthsOf(Ty[0]).size();
  uint32_t Offset = 0;
  for (const Id Member : ArrayRef(Ty.Operands).take_front(Index))
    Offset += widthsOf(Member).size();
  return Offset;
}

/// A built-in variable, or a block of parameters.
Lowering::Place Lowering::placeOfInput(Id Variable, Id Type) {
  const uint32_t First = Out.Registers;
  if (const auto Which = Of.decoration(Variable, spv::Decoration::BuiltIn))
    for (uint32_t Axis = 0; Axis < widthsOf(Type).size(); ++Axis)
      Out.Inputs.push_back({Out.Registers++, Input::BuiltIn, *Which, Axis});
  for (const auto &[Index, One] : enumerate(Out.Takes.Parameters))
    if (One.Variable == Variable)
      Out.Inputs.push_back({Out.Registers++, Input::Parameter, Index});
  if (Out.Registers == First)
    return {};
  return {Place::Registers, First, Out.Registers - First, constant(0),
          /*IsReadOnly=*/true};
}

void Lowering::declare(const spirv::Instruction &Variable) {
  const Id Type = Of.pointeeOf(Variable.Result);
  const spirv::Resource *Bound = Out.Takes.find(Variable.Result);
  const Register Zero = constant(0);
  Place Made;
  if (Bound && Bound->Kind == spirv::Resource::StorageBuffer) {
    Made = {Place::Buffer, uint32_t(Bound - Out.Takes.Resources.data())};
  } else if (Variable[0] == word(StorageClass::Workgroup)) {
    Made = {Place::Shared, Out.SharedCells, uint32_t(widthsOf(Type).size()),
            Zero};
    Out.SharedNames[Made.First] = Of.name(Variable.Result);
    Out.SharedCells += Made.Count;
  } else if (Variable[0] != word(StorageClass::Function) &&
             Variable[0] != word(StorageClass::Private)) {
    Made = placeOfInput(Variable.Result, Type);
  } else if (any_of(widthsOf(Type), std::identity())) {
    Made = {Place::Registers, Out.Registers, uint32_t(widthsOf(Type).size()),
            Zero};
    Out.Registers += Made.Count;
  }
  Places[Variable.Result] = Made;
  if (!Variable.from(1).empty())
    store(Variable.Result, valueOf(Variable[1]));
}

Lowering::Place Lowering::follow(const spirv::Instruction &Chain) {
  Place At = Places.lookup(Chain[0]);
  if (At.Kind == Place::Other)
    return At;
  Id Type = Of.pointeeOf(Chain[0]);
  for (const Id Step : Chain.from(1)) {
    const Register Index = valueOf(Step).front();
    const Op Whole = Of.definition(Type).Code;
    const uint64_t Member = knownValue(Index).value_or(0);
    if (At.Kind != Place::Buffer)
      At.Offset = operate(
          Op::OpIAdd, At.Offset,
          Whole == Op::OpTypeStruct
              ? constant(offsetOf(Type, Member))
              : operate(Op::OpIMul, Index, constant(offsetOf(Type, 1))));
    else if (Whole == Op::OpTypeRuntimeArray)
      At.Offset = Index;
    Type = Of.partOf(Type, Member);
  }
  return At;
}

void Lowering::touchBuffer(const Place &At, bool IsWrite) {
  emit({.Code = Opcode::AccessBuffer,
        .A = At.Offset,
        .First = At.First,
        .IsWrite = IsWrite});
}

Lowering::Leaves Lowering::load(Id Pointer) {
  const Place At = Places.lookup(Pointer);
  Leaves Made;
  if (At.Kind == Place::Other)
    return Made;
  if (At.Kind == Place::Buffer)
    touchBuffer(At, /*IsWrite=*/false);
  const std::optional<uint64_t> Offset = knownValue(At.Offset);
  for (const auto [Index, Bits] : enumerate(widthsOf(Of.pointeeOf(Pointer)))) {
    const uint32_t Leaf = Index;
    if (At.Kind == Place::Buffer || Leaf >= At.Count ||
        (At.Kind == Place::Registers && Bits == 0)) {
      Made.push_back(At.Kind == Place::Buffer && Bits == 32 ? BufferWord
                                                            : Unknown);
      continue;
    }
    const bool IsDirect =
        At.Kind == Place::Registers && Offset && *Offset + Leaf < At.Count;
    if (IsDirect && At.IsReadOnly) {
      Made.push_back(At.First + *Offset + Leaf);
      continue;
    }
    Made.push_back(Bits == 0 ? Unknown : Out.Registers++);
    emit({.Code = IsDirect                   ? Opcode::Copy
                  : At.Kind == Place::Shared ? Opcode::LoadShared
                                             : Opcode::LoadIndexed,
          .Result = Made.back(),
          .A = IsDirect ? Register(At.First + *Offset + Leaf) : At.Offset,
          .First = At.First + Leaf,
          .Count = At.Count - Leaf,
          .IsTemporary = true});
  }
  return Made;
}

void Lowering::store(Id Pointer, const Leaves &Value, bool IsAtomic) {
  const Place At = Places.lookup(Pointer);
  if (At.Kind == Place::Buffer)
    return touchBuffer(At, /*IsWrite=*/true);
  const std::optional<uint64_t> Offset = knownValue(At.Offset);
  for (uint32_t Leaf = 0; Leaf < std::min<size_t>(Value.size(), At.Count);
       ++Leaf)
    if (At.Kind == Place::Registers && Offset && *Offset + Leaf < At.Count)
      emit({Opcode::Copy, Register(At.First + *Offset + Leaf), Value[Leaf]});
    else
      emit({.Code = At.Kind == Place::Registers ? Opcode::StoreIndexed
                    : IsAtomic                  ? Opcode::ForgetShared
                                                : Opcode::StoreShared,
            .A = At.Offset,
            .B = Value[Leaf],
            .First = At.First + Leaf,
            .Count = At.Count - Leaf});
}

} // namespace backend_tidy::kernel
