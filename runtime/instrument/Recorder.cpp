#include "runtime/instrument/Recorder.h"

#include "runtime/instrument/Log.h"

#include <algorithm>
#include <array>

namespace backend_tidy::instrument {

using spirv::Id;
using spirv::Op;
using spirv::word;
using spv::Decoration;
using spv::StorageClass;

/// Before this version, a storage buffer is a uniform one with a decoration.
constexpr uint32_t HasStorageClass = 0x10300;

Recorder::Recorder(Builder &Into, const spirv::Module &Of, uint32_t Set,
                   uint32_t Binding)
    : B(Into), Of(Of),
      Class(Of.Version >= HasStorageClass ? StorageClass::StorageBuffer
                                          : StorageClass::Uniform),
      Function(B.newId()) {
  const Id Array = B.declare(Op::OpTypeRuntimeArray, 0, {B.Unsigned});
  const Id Block = B.declare(Op::OpTypeStruct, 0, {Array});
  Log = B.variable(Class, Block);
  B.decorate(Op::OpDecorate,
             {Array, word(Decoration::ArrayStride), sizeof(uint32_t)});
  B.decorate(Op::OpMemberDecorate, {Block, 0, word(Decoration::Offset), 0});
  B.decorate(Op::OpDecorate, {Block, word(Class == StorageClass::Uniform
                                              ? Decoration::BufferBlock
                                              : Decoration::Block)});
  B.decorate(Op::OpDecorate, {Log, word(Decoration::DescriptorSet), Set});
  B.decorate(Op::OpDecorate, {Log, word(Decoration::Binding), Binding});
  Barriers = B.variable(StorageClass::Private, B.Unsigned, {B.constant(0)});
  SubgroupBarriers =
      B.variable(StorageClass::Private, B.Unsigned, {B.constant(0)});
}

Id Recorder::wordAt(Id Index) {
  return B.emit(Op::OpAccessChain, B.pointerTo(Class, B.Unsigned),
                {Log, B.constant(0), Index});
}

Id Recorder::load(Id Pointer) {
  return B.emit(Op::OpLoad, B.Unsigned, {Pointer});
}

Id Recorder::arithmetic(Op Kind, Id Left, Id Right) {
  return B.emit(Kind, B.Unsigned, {Left, Right});
}

void Recorder::call(uint32_t Site, Id When, Id First, Id Count) {
  B.emit(Op::OpFunctionCall, B.type(Op::OpTypeVoid),
         {Function, B.constant(Site), When, First, Count});
}

void Recorder::countBarrier(bool IsForSubgroup) {
  const Id Counter = IsForSubgroup ? SubgroupBarriers : Barriers;
  B.emit(Op::OpStore,
         {Counter, arithmetic(Op::OpIAdd, load(Counter), B.constant(1))});
}

std::pair<Id, Id> Recorder::group() {
  const Id Triple = B.type(Op::OpTypeVector, {B.Unsigned, 3});
  const auto Load = [&](spv::BuiltIn Which) {
    return B.emit(Op::OpLoad, Triple, {B.builtIn(Which, Triple)});
  };
  const Id Own = Load(spv::BuiltIn::WorkgroupId);
  const Id All = Load(spv::BuiltIn::NumWorkgroups);
  Id Number = B.constant(0);
  Id Total = B.constant(1);
  for (uint32_t Axis = 0; Axis < 3; ++Axis) {
    const auto Along = [&](Id Whole) {
      return B.emit(Op::OpCompositeExtract, B.Unsigned, {Whole, Axis});
    };
    Number = arithmetic(Op::OpIAdd, Number,
                        arithmetic(Op::OpIMul, Along(Own), Total));
    Total = arithmetic(Op::OpIMul, Total, Along(All));
  }
  // Counted from the last one, the watched ones are the first three.
  const Id FromLast = arithmetic(
      Op::OpUMod, arithmetic(Op::OpIAdd, Number, B.constant(1)), Total);
  return {Number, B.emit(Op::OpULessThan, B.Bool, {FromLast, B.constant(3)})};
}

void Recorder::define(uint32_t Sites) {
  const Id U = B.Unsigned;
  const Id Void = B.type(Op::OpTypeVoid);
  B.Functions.push_back({Op::OpFunction,
                         Void,
                         Function,
                         {0, B.type(Op::OpTypeFunction, {Void, U, U, U, U})}});
  std::array<Id, 4> Parameters;
  for (Id &One : Parameters)
    One = B.emit(Op::OpFunctionParameter, U, {});
  const auto [Site, When, First, Count] = Parameters;
  B.label(B.newId());
  B.emit(Op::OpStore,
         {wordAt(arithmetic(Op::OpIAdd, Site, B.constant(HeaderWords))),
          B.constant(1)});

  const auto [Group, IsWatched] = group();
  const Id Bonus = B.emit(
      Op::OpSelect, U,
      {IsWatched, load(wordAt(B.constant(WatchesGroups))), B.constant(0)});
  const Id Records = B.beginIf(
      B.emit(Op::OpUGreaterThanEqual, B.Bool,
             {arithmetic(Op::OpIAdd, When, Bonus), B.constant(Always)}));
  const bool HasVulkanModel =
      std::ranges::any_of(Of.Code, [](const spirv::Instruction &I) {
        return I.Code == Op::OpMemoryModel &&
               I[1] == word(spv::MemoryModel::Vulkan);
      });
  const Id Number =
      B.emit(Op::OpAtomicIAdd, U,
             {wordAt(B.constant(RecordCount)),
              B.constant(word(HasVulkanModel ? spv::Scope::QueueFamily
                                             : spv::Scope::Device)),
              B.constant(0), B.constant(1)});
  const Id Start = B.constant(HeaderWords + Sites);
  const Id Room = arithmetic(
      Op::OpUDiv,
      arithmetic(Op::OpISub, B.emit(Op::OpArrayLength, U, {Log, 0}), Start),
      B.constant(RecordWords));
  const Id Fits = B.beginIf(B.emit(Op::OpULessThan, B.Bool, {Number, Room}));
  Id At = arithmetic(Op::OpIAdd, Start,
                     arithmetic(Op::OpIMul, Number, B.constant(RecordWords)));
  for (const Id Value : std::array<Id, RecordWords>{
           Site, Group, load(B.builtIn(spv::BuiltIn::LocalInvocationIndex, U)),
           load(Barriers), load(SubgroupBarriers), First, Count}) {
    B.emit(Op::OpStore, {wordAt(At), Value});
    At = arithmetic(Op::OpIAdd, At, B.constant(1));
  }
  B.endIf(Fits);
  B.endIf(Records);
  B.emit(Op::OpReturn, {});
  B.emit(Op::OpFunctionEnd, {});
}

} // namespace backend_tidy::instrument
