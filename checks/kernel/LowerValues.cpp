// Lowers the instructions that give a value, one number at a time.
#include "checks/kernel/Lowering.h"
#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <stdexcept>

using namespace llvm;
using backend_tidy::spirv::Op;

namespace backend_tidy::kernel {

Instruction &Lowering::emit(Instruction Made) {
  if (Out.Code.size() > budget::MaxKernelSize)
    throw std::runtime_error("it is too large once its calls are inlined");
  Made.Site = Out.Sites.size() - 1;
  return Out.Code.emplace_back(Made);
}

Register Lowering::constant(uint64_t Value) {
  const auto [Entry, IsNew] = ConstantRegisters.emplace(Value, Out.Registers);
  if (IsNew) {
    Constants[Out.Registers] = Value;
    Out.Inputs.push_back({Out.Registers++, Input::Constant, Value});
  }
  return Entry->second;
}

std::optional<uint64_t> Lowering::knownValue(Register One) const {
  const auto Found = Constants.find(One);
  return Found == Constants.end() ? std::nullopt : std::optional(Found->second);
}

Register Lowering::operate(Op Operator, Register A, Register B, uint8_t Bits,
                           uint8_t OperandBits) {
  if (A == Unknown || B == Unknown || Bits == 0 || OperandBits == 0)
    return Unknown;
  const Instruction Made{.Code = Opcode::Compute,
                         .Result = Out.Registers,
                         .A = A,
                         .B = B,
                         .Operator = Operator,
                         .Bits = Bits,
                         .OperandBits = OperandBits,
                         .IsTemporary = true};
  if (!compute(Made, 1, 1))
    return Unknown;
  if (knownValue(A) && knownValue(B)) {
    const auto Folded = compute(Made, *knownValue(A), *knownValue(B));
    return Folded ? constant(*Folded) : Unknown;
  }
  emit(Made);
  return Out.Registers++;
}

Register Lowering::select(Register Condition, Register Then, Register Else) {
  if (const std::optional<uint64_t> Known = knownValue(Condition))
    return *Known != 0 ? Then : Else;
  if (Condition == Unknown || Then == Unknown || Else == Unknown)
    return Unknown;
  emit({Opcode::Select, Out.Registers, Condition, Then, Else}).IsTemporary =
      true;
  return Out.Registers++;
}

Lowering::Leaves Lowering::allocate(Id Type) {
  Leaves Made;
  for (const uint8_t Bits : widthsOf(Type))
    Made.push_back(Bits == 0 ? Unknown : Out.Registers++);
  return Made;
}

void Lowering::assign(const Leaves &To, const Leaves &From) {
  for (const auto &[Target, Source] : zip(To, From))
    if (Target != Unknown)
      emit({Opcode::Copy, Target, Source});
}

Lowering::Leaves Lowering::valueOf(Id Value) {
  if (const auto Known = Values.find(Value); Known != Values.end())
    return Known->second;
  const spirv::Instruction &I = Of.definition(Value);
  Leaves Made = lowerConstant(I);
  Made.resize(widthsOf(I.Type).size(), Unknown);
  return Values[Value] = Made;
}

Lowering::Leaves Lowering::lowerConstant(const spirv::Instruction &I) {
  const std::vector<uint8_t> &Bits = widthsOf(I.Type);
  if (none_of(Bits, std::identity()))
    return {};
  if (const auto SpecId = Of.decoration(I.Result, spv::Decoration::SpecId);
      SpecId && Out.Constants.contains(*SpecId))
    return {constant(Bits[0] == 1 ? Out.Constants[*SpecId] != 0
                                  : Out.Constants[*SpecId])};
  switch (I.Code) {
  case Op::OpConstant:
  case Op::OpSpecConstant:
    return {constant(Make_64(Bits[0] > 32 ? I[1] : 0, I[0]) &
                     maskTrailingOnes<uint64_t>(Bits[0]))};
  case Op::OpConstantTrue:
  case Op::OpSpecConstantTrue:
    return {constant(1)};
  case Op::OpConstantFalse:
  case Op::OpSpecConstantFalse:
  case Op::OpConstantNull:
    return Leaves(Bits.size(), constant(0));
  case Op::OpConstantComposite:
  case Op::OpSpecConstantComposite:
    return lowerComposite({Op::OpCompositeConstruct, I.Type, 0, I.Operands});
  case Op::OpSpecConstantOp:
    return lowerValue({static_cast<Op>(I[0]),
                       I.Type,
                       I.Result,
                       {I.Operands.begin() + 1, I.Operands.end()}});
  default:
    return {};
  }
}

Lowering::Leaves Lowering::lowerComposite(const spirv::Instruction &I) {
  const auto OffsetIn = [&](Id Whole, std::span<const uint32_t> Path) {
    Id Type = Of.definition(Whole).Type;
    uint32_t Offset = 0;
    for (const uint32_t Index : Path) {
      Offset += offsetOf(Type, Index);
      Type = Of.partOf(Type, Index);
    }
    return Offset;
  };
  Leaves Made;
  // A cooperative matrix has parts, but is one leaf.
  if (none_of(widthsOf(I.Type), std::identity()))
    return Made;
  if (I.Code == Op::OpCompositeConstruct) {
    for (const Id Part : I.Operands)
      append_range(Made, valueOf(Part));
  } else if (I.Code == Op::OpCompositeExtract) {
    const Leaves Whole = valueOf(I[0]);
    append_range(Made,
                 drop_begin(Whole, std::min<size_t>(OffsetIn(I[0], I.from(1)),
                                                    Whole.size())));
  } else if (I.Code == Op::OpCompositeInsert) {
    Made = valueOf(I[1]);
    copy(valueOf(I[0]), Made.begin() + OffsetIn(I[1], I.from(2)));
  } else {
    Leaves Both = valueOf(I[0]);
    append_range(Both, valueOf(I[1]));
    for (const uint32_t Index : I.from(2))
      Made.push_back(Index < Both.size() ? Both[Index] : Unknown);
  }
  return Made;
}

Lowering::Leaves Lowering::lowerExtended(const spirv::Instruction &I) {
  Leaves Made;
  if (Of.definition(I[0]).text(0) != "GLSL.std.450")
    return Made;
  for (const auto [Leaf, Width] : enumerate(widthsOf(I.Type))) {
    if (Width == 0)
      return Made;
    const auto Operand = [&, Leaf = Leaf](size_t Index) {
      const Leaves Value = valueOf(I[Index + 2]);
      return Leaf < Value.size() ? Value[Leaf] : Unknown;
    };
    const auto Pick = [&, Width = Width](Op Prefers, Register A, Register B) {
      return select(operate(Prefers, A, B, 1, Width), A, B);
    };
    const bool IsSigned = is_contained(
        {GLSLstd450SMin, GLSLstd450SMax, GLSLstd450SClamp, GLSLstd450SAbs},
        I[1]);
    const Op Less = IsSigned ? Op::OpSLessThan : Op::OpULessThan;
    const Op More = IsSigned ? Op::OpSGreaterThan : Op::OpUGreaterThan;
    switch (I[1]) {
    case GLSLstd450UMin:
    case GLSLstd450SMin:
      Made.push_back(Pick(Less, Operand(0), Operand(1)));
      break;
    case GLSLstd450UMax:
    case GLSLstd450SMax:
      Made.push_back(Pick(More, Operand(0), Operand(1)));
      break;
    case GLSLstd450UClamp:
    case GLSLstd450SClamp:
      Made.push_back(
          Pick(Less, Pick(More, Operand(0), Operand(1)), Operand(2)));
      break;
    case GLSLstd450SAbs:
      Made.push_back(
          Pick(More, Operand(0),
               operate(Op::OpSNegate, Operand(0), Operand(0), Width, Width)));
      break;
    default:
      return Made;
    }
  }
  return Made;
}

static bool isAtomic(Op Code) {
  return (Code >= Op::OpAtomicExchange && Code <= Op::OpAtomicXor) ||
         Code == Op::OpAtomicFAddEXT;
}

/// The leaves that it leaves out are unknown.
Lowering::Leaves Lowering::lowerValue(const spirv::Instruction &I) {
  const std::vector<uint8_t> &Bits = widthsOf(I.Type);
  Leaves Made;
  switch (I.Code) {
  case Op::OpLoad:
    return load(I[0]);
  case Op::OpFunctionCall: {
    const Site Caller = Out.Sites.back();
    Made = inlineCall(I[0], I.from(1));
    Out.Sites.push_back(Caller);
    return Made;
  }
  case Op::OpPhi:
    Made = allocate(I.Type);
    assign(Made, phiInput(I));
    return Made;
  case Op::OpCompositeConstruct:
  case Op::OpCompositeExtract:
  case Op::OpCompositeInsert:
  case Op::OpVectorShuffle:
    return lowerComposite(I);
  case Op::OpExtInst:
    return lowerExtended(I);
  case Op::OpCopyObject:
  case Op::OpCopyLogical:
  case Op::OpBitcast:
    return widthsOf(Of.definition(I[0]).Type) == Bits ? valueOf(I[0]) : Made;
  case Op::OpGroupNonUniformElect:
    emit({Opcode::Elect, Out.Registers});
    return {Out.Registers++};
  case Op::OpSelect: {
    const Leaves Tests = valueOf(I[0]);
    for (const auto &[Leaf, Then, Else] :
         enumerate(valueOf(I[1]), valueOf(I[2])))
      Made.push_back(select(Tests[Leaf % Tests.size()], Then, Else));
    return Made;
  }
  case Op::OpAny:
  case Op::OpAll:
    Made = valueOf(I[0]);
    for (const Register Next : drop_begin(Made))
      Made[0] =
          operate(I.Code == Op::OpAny ? Op::OpLogicalOr : Op::OpLogicalAnd,
                  Made[0], Next, 1, 1);
    return Made;
  case Op::OpVectorExtractDynamic:
    Made = valueOf(I[0]);
    for (uint32_t Leaf = 1; Leaf < Made.size(); ++Leaf)
      Made[0] =
          select(operate(Op::OpIEqual, valueOf(I[1])[0], constant(Leaf), 1),
                 Made[Leaf], Made[0]);
    return Made;
  default:
    break;
  }
  if (isAtomic(I.Code))
    store(I[0], {Unknown}, /*IsAtomic=*/true);
  if (!compute({.Operator = I.Code, .Bits = 1, .OperandBits = 32}, 1, 1))
    return Made;
  const uint8_t OperandBits = widthsOf(Of.definition(I[0]).Type).front();
  for (const auto &[Width, A, B] :
       zip(Bits, valueOf(I[0]), valueOf(I.Operands.back()))) {
    Made.push_back(operate(I.Code, A, B, Width, OperandBits));
    if (Made.back() != Unknown && !knownValue(Made.back()))
      Out.Code.back().IsTest =
          I.Code >= Op::OpUGreaterThan && I.Code <= Op::OpSLessThanEqual;
  }
  return Made;
}

} // namespace backend_tidy::kernel
