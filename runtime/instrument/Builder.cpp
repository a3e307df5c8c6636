#include "runtime/instrument/Builder.h"

#include <algorithm>

namespace backend_tidy::instrument {

using spirv::Id;
using spirv::Instruction;
using spirv::Op;
using spirv::word;

/// From this version on, an entry point lists each global that it uses.
constexpr uint32_t ListsAllGlobals = 0x10400;

static auto typesOf(const spirv::Module &Of) {
  std::map<std::pair<Op, Builder::Words>, Id> Types;
  for (const Instruction &I : Of.Code)
    if (I.Code >= Op::OpTypeVoid && I.Code <= Op::OpTypeFunction)
      Types.emplace(std::pair(I.Code, I.Operands), I.Result);
  return Types;
}

Builder::Builder(const spirv::Module &Of)
    : Of(Of), Bound(Of.Bound), Types(typesOf(Of)), Bool(type(Op::OpTypeBool)),
      Unsigned(type(Op::OpTypeInt, {32, 0})) {}

Id Builder::declare(Op Kind, Id Type, Words Operands) {
  Declarations.push_back({Kind, Type, newId(), std::move(Operands)});
  return Declarations.back().Result;
}

Id Builder::type(Op Kind, Words Operands) {
  Id &Known = Types[{Kind, Operands}];
  return Known != 0 ? Known : Known = declare(Kind, 0, std::move(Operands));
}

Id Builder::constant(uint32_t Value) {
  Id &Known = Constants[Value];
  return Known != 0 ? Known
                    : Known = declare(Op::OpConstant, Unsigned, {Value});
}

Id Builder::variable(spv::StorageClass Class, Id Type, Words Initializer) {
  Initializer.insert(Initializer.begin(), word(Class));
  const Id Made =
      declare(Op::OpVariable, pointerTo(Class, Type), std::move(Initializer));
  if (Of.Version >= ListsAllGlobals || Class == spv::StorageClass::Input)
    Listed.push_back(Made);
  return Made;
}

Id Builder::builtIn(spv::BuiltIn Which, Id Type) {
  if (const Id Own = Of.builtIn(Which))
    return Listed.emplace_back(Own);
  const Id Made = variable(spv::StorageClass::Input, Type);
  decorate(Op::OpDecorate, {Made, word(spv::Decoration::BuiltIn), word(Which)});
  return Made;
}

Id Builder::emit(Op Kind, Id Type, Words Operands) {
  Functions.push_back({Kind, Type, newId(), std::move(Operands)});
  return Functions.back().Result;
}

Id Builder::beginIf(Id Condition) {
  const Id Then = newId();
  const Id Merge = newId();
  emit(Op::OpSelectionMerge, {Merge, 0});
  emit(Op::OpBranchConditional, {Condition, Then, Merge});
  label(Then);
  return Merge;
}

void Builder::endIf(Id Merge) {
  emit(Op::OpBranch, {Merge});
  label(Merge);
}

/// Whether the decorations have ended before \p I.
static bool startsDeclarations(const Instruction &I) {
  return I.Code == Op::OpLine || I.Code == Op::OpTypeForwardPointer ||
         (I.Result != 0 && I.Code != Op::OpExtInstImport &&
          I.Code != Op::OpString && I.Code != Op::OpDecorationGroup);
}

Builder::Words Builder::finish() {
  Words Out{spv::MagicNumber, Of.Version, /*Generator=*/0, Bound, 0};
  const auto Flush = [&](std::vector<Instruction> &All) {
    for (const Instruction &I : std::exchange(All, {}))
      I.appendTo(Out);
  };
  for (Instruction I : Of.Code) {
    if (I.Code == Op::OpFunction)
      break;
    if (startsDeclarations(I))
      Flush(Decorations);
    if (I.Code == Op::OpEntryPoint) {
      const size_t NameWords = I.text(2).size() / sizeof(uint32_t) + 1;
      for (const Id Global : Listed)
        if (std::ranges::count(I.from(2 + NameWords), Global) == 0)
          I.Operands.push_back(Global);
    }
    I.appendTo(Out);
  }
  Flush(Declarations);
  Flush(Functions);
  return Out;
}

} // namespace backend_tidy::instrument
