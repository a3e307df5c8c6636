#include "checks/kernel/LocalSize.h"

#include <algorithm>

using backend_tidy::spirv::Id;
using backend_tidy::spirv::Module;
using backend_tidy::spirv::Op;
using backend_tidy::spirv::word;

namespace backend_tidy::kernel {

/// The axes along which the shader tells a workgroup's invocations apart.
static std::array<bool, 3> usedAxes(const Module &Of) {
  const Id Local = Of.builtIn(spv::BuiltIn::LocalInvocationId);
  std::array<bool, 3> Used{};
  for (const spirv::Instruction &I : Of.Code) {
    if ((I.Code != Op::OpAccessChain && I.Code != Op::OpLoad) || I[0] != Local)
      continue;
    if (I.Code == Op::OpAccessChain &&
        (Of.definition(I[1]).Code == Op::OpConstant ||
         Of.definition(I[1]).Code == Op::OpSpecConstant))
      Used.at(Of.constant(I[1])) = true;
    else
      Used[0] = Used[1] = true;
  }
  Used[0] |= !Used[1] && !Used[2];
  return Used;
}

/// A shader often declares a second constant with the id of an axis, and gives
/// only that one a default.
static uint32_t largestDefault(const Module &Of, uint32_t SpecId) {
  uint32_t Largest = 1;
  for (const spirv::Instruction &I : Of.Code)
    if (I.Code == Op::OpSpecConstant &&
        Of.decoration(I.Result, spv::Decoration::SpecId) == SpecId)
      Largest = std::max(Largest, I[0]);
  return Largest;
}

void chooseLocalSize(const Module &Of, Program &Into,
                     std::optional<uint32_t> Line) {
  std::span<const Id> Axes;
  for (const spirv::Instruction &I : Of.Code)
    if (I.Code == Op::OpExecutionMode &&
        I[1] == word(spv::ExecutionMode::LocalSize))
      Into.LocalSize = {I[2], I[3], I[4]};
    else if (I.Code == Op::OpExecutionModeId &&
             I[1] == word(spv::ExecutionMode::LocalSizeId))
      Axes = I.from(2);
  if (const Id Size = Of.builtIn(spv::BuiltIn::WorkgroupSize))
    Axes = Of.definition(Size).Operands;

  std::array<bool, 3> Used = usedAxes(Of);
  if (Line)
    std::fill(std::ranges::find(Used, true) + 1, Used.end(), false);
  const bool IsLine = std::ranges::count(Used, true) == 1;
  for (size_t Axis = 0; Axis < Axes.size(); ++Axis) {
    const std::optional<uint32_t> SpecId =
        Of.decoration(Axes[Axis], spv::Decoration::SpecId);
    if (SpecId && !Into.Constants.contains(*SpecId)) {
      const uint32_t Default = largestDefault(Of, *SpecId);
      Into.IsSizeAssumed = true;
      Into.Constants[*SpecId] = Default > 1 || !Used.at(Axis) ? Default
                                : IsLine ? Line.value_or(LineLength)
                                         : SideLength;
    }
    Into.LocalSize.at(Axis) =
        SpecId ? Into.Constants[*SpecId] : Of.constant(Axes[Axis]);
  }
}

} // namespace backend_tidy::kernel
