#include "runtime/instrument/Instrument.h"

#include "checks/spirv/Interface.h"
#include "runtime/instrument/Recorder.h"

#include <algorithm>

namespace backend_tidy::instrument {

using spirv::Id;
using spirv::Instruction;
using spirv::Op;
using spirv::word;

static bool isAtomic(Op Code) {
  return (Code >= Op::OpAtomicLoad && Code <= Op::OpAtomicXor) ||
         Code == Op::OpAtomicFAddEXT;
}

namespace {

class Instrumenter {
public:
  Instrumenter(const spirv::Module &Of, uint32_t Set, uint32_t Binding)
      : Of(Of), Takes(Of), B(Of), Log(B, Of, Set, Binding) {}

  Instrumented run() {
    const Id Entry = Of.entryPoint()[1];
    const auto First =
        std::ranges::find(Of.Code, Op::OpFunction, &Instruction::Code);
    bool AwaitsStart = false;
    for (const Instruction &I : std::span(First, Of.Code.end())) {
      if (I.Code == Op::OpLabel || I.Code == Op::OpFunctionEnd)
        endBlock();
      if (AwaitsStart && I.Code != Op::OpLabel && I.Code != Op::OpVariable &&
          I.Code != Op::OpLine && I.Code != Op::OpNoLine) {
        AwaitsStart = false;
        recordIfWatched({Site::Start});
      }
      AwaitsStart |= I.Result == Entry;
      rewrite(I);
    }
    for (Instruction &I : B.Functions)
      for (size_t At = 1; I.Code == Op::OpPhi && At < I.Operands.size();
           At += 2)
        if (const auto Split = LastPieces.find(I[At]);
            Split != LastPieces.end())
          I.Operands[At] = Split->second;
    Log.define(Sites.size());
    return {B.finish(), std::move(Sites)};
  }

private:
  /// A pointer as a variable and the indices from there.
  struct Path {
    Id Variable;
    std::vector<Id> Indices = {};
  };

  [[nodiscard]] Path pathOf(Id Pointer) const {
    const Instruction &I = Of.definition(Pointer);
    if (I.Code != Op::OpAccessChain && I.Code != Op::OpInBoundsAccessChain)
      return {Pointer};
    Path Whole = pathOf(I[0]);
    Whole.Indices.insert(Whole.Indices.end(), I.Operands.begin() + 1,
                         I.Operands.end());
    return Whole;
  }

  void rewrite(const Instruction &I) {
    if (I.Code == Op::OpLabel)
      BlockStart = B.Functions.size();
    else if (I.Code == Op::OpLine)
      Line = &I;
    else if (I.Code == Op::OpLoad || I.Code == Op::OpStore || isAtomic(I.Code))
      return rewriteAccess(I);
    else if (I.Code == Op::OpControlBarrier)
      noteBarrier(Of.constant(I[0]) == word(spv::Scope::Subgroup));
    B.Functions.push_back(I);
  }

  uint32_t addSite(Site Made) {
    if (Line) {
      Made.File = Of.definition((*Line)[0]).text(0);
      Made.Line = (*Line)[1];
    }
    Sites.push_back(std::move(Made));
    return Sites.size() - 1;
  }

  void recordIfWatched(Site Made) {
    Log.call(addSite(std::move(Made)), B.constant(Recorder::IfWatched),
             B.constant(0), B.constant(0));
  }

  void noteBarrier(bool IsForSubgroup) {
    if (!IsForSubgroup)
      recordIfWatched({Site::Barrier});
    Log.countBarrier(IsForSubgroup);
  }

  Id asUnsigned(Id Value) {
    const Instruction &Ty = Of.typeOf(Value);
    if (Ty.Result == B.Unsigned)
      return Value;
    return B.emit(Ty[0] == 32 ? Op::OpBitcast : Op::OpUConvert, B.Unsigned,
                  {Value});
  }

  Id lengthOf(const Instruction &Ty) {
    return Ty.Code == Op::OpTypeArray ? asUnsigned(Ty[1]) : B.constant(Ty[1]);
  }

  /// How many numbers the first \p Members of a struct have, or all of another
  /// type. The shader works it out, as a specialization constant may be in it.
  Id numbersIn(Id Type, size_t Members = ~size_t{0}) {
    const Instruction &Ty = Of.definition(Type);
    if (Ty.Code == Op::OpTypeArray || Ty.Code == Op::OpTypeVector ||
        Ty.Code == Op::OpTypeMatrix)
      return B.emit(Op::OpIMul, B.Unsigned, {lengthOf(Ty), numbersIn(Ty[0])});
    Id Sum = B.constant(Ty.Code == Op::OpTypeStruct ? 0 : 1);
    if (Ty.Code == Op::OpTypeStruct)
      for (const Id Member :
           Ty.from(0).first(std::min(Members, Ty.Operands.size())))
        Sum = B.emit(Op::OpIAdd, B.Unsigned, {Sum, numbersIn(Member)});
    return Sum;
  }

  /// Of the array without a length that \p Safe leads to, in the block \p
  /// Block.
  Id lengthInBuffer(const std::vector<Id> &Safe, Id Block) {
    const Id Variable = Safe.front();
    const Id Pointer =
        Safe.size() == 2
            ? Variable
            : B.emit(Op::OpAccessChain,
                     B.pointerTo(spv::StorageClass(Of.definition(Variable)[0]),
                                 Block),
                     {Safe.begin(), Safe.end() - 1});
    return B.emit(Op::OpArrayLength, B.Unsigned,
                  {Pointer, Of.constant(Safe.back())});
  }

  struct Checked {
    /// The operands of an access chain that stays in range.
    std::vector<Id> Safe;
    Id IsInRange = 0; ///< 0 if it always is.
    Id Offset = 0;    ///< In a shared variable.
  };

  Checked check(const Path &Used, const std::string &Name, bool IsShared) {
    Checked Out{{Used.Variable}, 0, B.constant(0)};
    const auto Advance = [&](Id Numbers) {
      Out.Offset = B.emit(Op::OpIAdd, B.Unsigned, {Out.Offset, Numbers});
    };
    Id Outer = 0;
    Id Type = Of.pointeeOf(Used.Variable);
    for (Id Index : Used.Indices) {
      const Instruction &Whole = Of.definition(Type);
      const uint32_t Member =
          Whole.Code == Op::OpTypeStruct ? Of.constant(Index) : 0;
      if (Whole.Code == Op::OpTypeStruct) {
        if (IsShared)
          Advance(numbersIn(Type, Member));
      } else if (IsShared || Outer != 0) {
        const bool IsFixed = Of.definition(Index).Code == Op::OpConstant &&
                             Whole.Code == Op::OpTypeVector;
        Index = asUnsigned(Index);
        if (!IsFixed)
          Index = clamp(Index,
                        Whole.Code == Op::OpTypeRuntimeArray
                            ? lengthInBuffer(Out.Safe, Outer)
                            : lengthOf(Whole),
                        {Site::OutOfRange, "", 0, Used.Variable, Name},
                        Out.IsInRange);
        if (IsShared)
          Advance(B.emit(Op::OpIMul, B.Unsigned, {Index, numbersIn(Whole[0])}));
      }
      Out.Safe.push_back(Index);
      Outer = std::exchange(Type, Of.partOf(Type, Member));
    }
    return Out;
  }

  Id clamp(Id Index, Id Length, Site Made, Id &AllInRange) {
    const Id IsInRange = B.emit(Op::OpULessThan, B.Bool, {Index, Length});
    Log.call(addSite(std::move(Made)),
             choose(IsInRange, Recorder::Never, Recorder::Always), Index,
             Length);
    AllInRange = AllInRange == 0 ? IsInRange
                                 : B.emit(Op::OpLogicalAnd, B.Bool,
                                          {AllInRange, IsInRange});
    return B.emit(Op::OpSelect, B.Unsigned, {IsInRange, Index, B.constant(0)});
  }

  Id choose(Id Condition, uint32_t Then, uint32_t Else) {
    return Condition == 0
               ? B.constant(Then)
               : B.emit(Op::OpSelect, B.Unsigned,
                        {Condition, B.constant(Then), B.constant(Else)});
  }

  void rewriteAccess(Instruction I) {
    const Id Pointer = I[0];
    const Path Used = pathOf(Pointer);
    const Instruction &Root = Of.definition(Used.Variable);
    const spirv::Resource *Bound = Takes.find(Used.Variable);
    const bool IsShared = Root.Code == Op::OpVariable &&
                          Root[0] == word(spv::StorageClass::Workgroup);
    if (!IsShared && (!Bound || Bound->Kind != spirv::Resource::StorageBuffer))
      return B.Functions.push_back(I);

    const std::string Name = Bound ? Bound->Name : Of.name(Used.Variable);
    const auto [Safe, IsInRange, Offset] = check(Used, Name, IsShared);
    if (IsShared && !isAtomic(I.Code))
      Log.call(addSite({I.Code == Op::OpLoad ? Site::Read : Site::Write, "", 0,
                        Used.Variable, Name}),
               choose(IsInRange, Recorder::IfWatched, Recorder::Never), Offset,
               numbersIn(Of.pointeeOf(Pointer)));
    if (IsInRange != 0)
      I.Operands[0] =
          B.emit(Op::OpAccessChain, Of.definition(Pointer).Type, Safe);
    if (IsInRange == 0 || I.Code == Op::OpLoad)
      return B.Functions.push_back(I);
    writeIf(IsInRange, std::move(I));
  }

  /// This splits the block. An atomic operation that is left out gives 0.
  void writeIf(Id Condition, Instruction Write) {
    const Id Result = Write.Result;
    const Id Then = B.newId();
    const Id Else = B.newId();
    const Id Merge = LastPieces[B.Functions[BlockStart].Result] = B.newId();
    B.emit(Op::OpSelectionMerge, {Merge, 0});
    B.emit(Op::OpBranchConditional, {Condition, Then, Else});
    B.label(Else);
    B.emit(Op::OpBranch, {Merge});
    B.label(Then);
    Write.Result = Result != 0 ? B.newId() : 0;
    B.Functions.push_back(Write);
    B.endIf(Merge);
    if (Result != 0)
      B.Functions.push_back(
          {Op::OpPhi,
           Write.Type,
           Result,
           {Write.Result, Then, B.declare(Op::OpConstantNull, Write.Type, {}),
            Else}});
  }

  /// A loop must be declared in the block that its back edge leads to, which is
  /// the first piece of a block that has been split.
  void endBlock() {
    std::vector<Instruction> &All = B.Functions;
    const auto Declared =
        std::ranges::find(All.begin() + std::ptrdiff_t(BlockStart), All.end(),
                          Op::OpLoopMerge, &Instruction::Code);
    if (Declared == All.end() || !LastPieces.contains(All[BlockStart].Result))
      return;
    const Id Header = All[BlockStart].Result;
    const Id Rest = B.newId();
    Instruction Loop = *Declared;
    All.erase(Declared);
    if (Loop[1] == Header)
      Loop.Operands[1] = Rest;
    All.insert(
        std::find_if(All.begin() + std::ptrdiff_t(BlockStart) + 1, All.end(),
                     [](const Instruction &I) {
                       return I.Code != Op::OpPhi && I.Code != Op::OpLine;
                     }),
        {Loop, {Op::OpBranch, 0, 0, {Rest}}, {Op::OpLabel, 0, Rest}});
  }

  const spirv::Module &Of;
  const spirv::Interface Takes;
  Builder B;
  Recorder Log;
  std::vector<Site> Sites;
  const Instruction *Line = nullptr;
  size_t BlockStart = 0;
  /// For each block that has been split, the piece that has its end.
  std::map<Id, Id> LastPieces;
};

} // namespace

Instrumented instrument(const spirv::Module &Of, uint32_t Set,
                        uint32_t Binding) {
  return Instrumenter(Of, Set, Binding).run();
}

} // namespace backend_tidy::instrument
