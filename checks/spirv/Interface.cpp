#include "checks/spirv/Interface.h"

#include <algorithm>
#include <set>

namespace backend_tidy::spirv {

using spv::Decoration;
using spv::StorageClass;

constexpr size_t MaxParametersInBlock = 256;

/// Adds the numbers in \p Whole, whose type is \p Type. Returns false if there
/// are too many, or if a specialization constant says how many.
static bool flatten(const Module &Of, Id Type, const Parameter &Whole,
                    std::vector<Parameter> &Out) {
  const Instruction &Ty = Of.definition(Type);
  const auto Add = [&](uint32_t Index, const std::string &Suffix,
                       uint32_t Offset) {
    Parameter Part = Whole;
    Part.Name += Suffix;
    Part.Offset += Offset;
    return flatten(Of, Of.partOf(Type, Index), Part, Out);
  };
  bool Fits = Out.size() < MaxParametersInBlock;
  switch (Ty.Code) {
  case Op::OpTypeStruct:
    for (uint32_t At = 0; Fits && At < Ty.Operands.size(); ++At) {
      const std::string Name = Of.name(Type, At);
      Fits = Add(At,
                 (Whole.Name.empty() ? "" : ".") +
                     (Name.empty() ? "member" + std::to_string(At) : Name),
                 Of.decoration(Type, Decoration::Offset, At).value_or(0));
    }
    return Fits;
  case Op::OpTypeVector:
    for (uint32_t At = 0; Fits && At < Ty[1]; ++At)
      Fits = Add(At, {'.', "xyzw"[At % 4]}, At * Of.definition(Ty[0])[0] / 8);
    return Fits;
  case Op::OpTypeMatrix:
  case Op::OpTypeArray: {
    const bool IsArray = Ty.Code == Op::OpTypeArray;
    Fits &= !IsArray || Of.definition(Ty[1]).Code == Op::OpConstant;
    const uint32_t Stride =
        Of.decoration(Type, Decoration::ArrayStride)
            .value_or(IsArray || Of.definition(Ty[0])[1] > 2 ? 16 : 8);
    for (uint32_t At = 0; Fits && At < (IsArray ? Of.constant(Ty[1]) : Ty[1]);
         ++At)
      Fits = Add(At, "[" + std::to_string(At) + "]", At * Stride);
    return Fits;
  }
  default:
    Out.push_back(Whole);
    Out.back().IsInteger = Ty.Code == Op::OpTypeInt;
    Out.back().Bytes =
        Ty.Code == Op::OpTypeInt || Ty.Code == Op::OpTypeFloat ? Ty[0] / 8 : 8;
    return Fits;
  }
}

static Resource describe(const Module &Of, const Instruction &Variable) {
  const Id Named = Variable.Result;
  Resource Found{Named, Resource::Other,
                 Of.decoration(Named, Decoration::DescriptorSet).value_or(0),
                 *Of.decoration(Named, Decoration::Binding),
                 Of.pointeeOf(Named)};
  if (const Instruction &Outer = Of.definition(Found.Type);
      Outer.Code == Op::OpTypeArray || Outer.Code == Op::OpTypeRuntimeArray) {
    Found.IsArray = true;
    Found.Type = Outer[0];
  }
  Found.Name = Of.name(Named);
  const Instruction &Ty = Of.definition(Found.Type);
  if (Ty.Code == Op::OpTypeStruct && !Ty.Operands.empty()) {
    Found.Kind = Variable[0] == word(StorageClass::StorageBuffer) ||
                         Of.decoration(Found.Type, Decoration::BufferBlock)
                     ? Resource::StorageBuffer
                     : Resource::UniformBuffer;
    const uint32_t Last = Ty.Operands.size() - 1;
    if (Of.definition(Ty[Last]).Code == Op::OpTypeRuntimeArray) {
      Found.Head =
          Of.decoration(Found.Type, Decoration::Offset, Last).value_or(0);
      Found.Stride =
          Of.decoration(Ty[Last], Decoration::ArrayStride).value_or(0);
      Found.Name += (Found.Name.empty() ? "" : ".") + Of.name(Found.Type, Last);
    }
  } else if (Ty.Code == Op::OpTypeSampledImage || Ty.Code == Op::OpTypeImage) {
    if (Ty.Code == Op::OpTypeSampledImage)
      Found.Type = Ty[0];
    const Instruction &Image = Of.definition(Found.Type);
    constexpr uint32_t WithoutSampler = 2;
    if (Image[1] != word(spv::Dim::Buffer))
      Found.Kind = Ty.Code == Op::OpTypeSampledImage ? Resource::SampledImage
                   : Image[5] == WithoutSampler      ? Resource::StorageImage
                                                     : Resource::Other;
  }
  if (Found.Name.empty())
    Found.Name = "binding " + std::to_string(Found.Binding);
  return Found;
}

/// Where the member ends that \p Use reads of the push constants.
static uint32_t endOfRead(const Module &Of, const Instruction &Use) {
  const Id Block = Of.pointeeOf(Use[0]);
  Parameter Whole{};
  Id Type = Block;
  if (Use.Code != Op::OpLoad && !Use.from(1).empty()) {
    const uint32_t Member = Of.constant(Use[1]);
    Whole.Offset = Of.decoration(Block, Decoration::Offset, Member).value_or(0);
    Type = Of.partOf(Block, Member);
  }
  std::vector<Parameter> Parts;
  flatten(Of, Type, Whole, Parts);
  return Parts.empty() ? 0 : Parts.back().Offset + Parts.back().Bytes;
}

Interface::Interface(const Module &Of) {
  std::set<Id> Used;
  for (const Instruction &I : Of.Code)
    if (I.Code == Op::OpFunctionCall)
      Used.insert(I.Operands.begin(), I.Operands.end());
    else if (I.Code == Op::OpLoad || I.Code == Op::OpAccessChain ||
             I.Code == Op::OpInBoundsAccessChain || I.Code == Op::OpStore ||
             I.Code == Op::OpArrayLength || I.Code == Op::OpImageTexelPointer) {
      Used.insert(I[0]);
      if (I[0] == PushConstants)
        PushedBytes = std::max(PushedBytes, endOfRead(Of, I));
    } else if (I.Code == Op::OpVariable &&
               I[0] == word(StorageClass::PushConstant))
      PushConstants = I.Result;

  for (const Instruction &I : Of.Code) {
    if (I.Code != Op::OpVariable || !Used.contains(I.Result))
      continue;
    const bool IsBound =
        Of.decoration(I.Result, Decoration::Binding).has_value();
    if (IsBound)
      Resources.push_back(describe(Of, I));
    if (std::vector<Parameter> Own;
        (IsBound ? Resources.back().Kind == Resource::UniformBuffer &&
                       !Resources.back().IsArray
                 : I.Result == PushConstants) &&
        flatten(Of, Of.pointeeOf(I.Result), {Of.name(I.Result), I.Result}, Own))
      Parameters.insert(Parameters.end(), Own.begin(), Own.end());
  }
}

const Resource *Interface::find(Id Variable) const {
  const auto Found =
      std::ranges::find(Resources, Variable, &Resource::Variable);
  return Found == Resources.end() ? nullptr : &*Found;
}

} // namespace backend_tidy::spirv
