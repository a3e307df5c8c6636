// Lays out blocks so that invocations which part meet again, and inlines calls.
#include "checks/kernel/LocalSize.h"
#include "checks/kernel/Lowering.h"
#include "checks/kernel/Simulation.h"
#include "checks/support/Budget.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <stdexcept>

using namespace llvm;
using backend_tidy::spirv::Id;
using backend_tidy::spirv::Op;
using backend_tidy::spirv::word;

namespace backend_tidy::kernel {

/// From its label up to the next one.
static ArrayRef<spirv::Instruction> blockOf(const spirv::Module &Of, Id Label) {
  return ArrayRef(&Of.definition(Label) + 1, Of.Code.data() + Of.Code.size())
      .take_until([](const spirv::Instruction &I) {
        return I.Code == Op::OpLabel || I.Code == Op::OpFunctionEnd;
      });
}

/// The words of each literal of a switch.
static size_t caseWidth(const spirv::Module &Of, const spirv::Instruction &I) {
  return Of.typeOf(I[0])[0] > 32 ? 2 : 1;
}

/// A construct's merge block is visited first, and so ends up behind it.
static void visitInPostOrder(const spirv::Module &Of, Id Label,
                             DenseSet<Id> &Seen, std::vector<Id> &Order) {
  if (!Seen.insert(Label).second)
    return;
  SmallVector<Id> Next;
  for (const spirv::Instruction &I : blockOf(Of, Label))
    if (I.Code == Op::OpSelectionMerge || I.Code == Op::OpBranch) {
      Next.push_back(I[0]);
    } else if (I.Code == Op::OpLoopMerge) {
      Next.append({I[0], I[1]});
    } else if (I.Code == Op::OpBranchConditional) {
      Next.append({I[2], I[1]});
    } else if (I.Code == Op::OpSwitch) {
      Next.push_back(I[1]);
      for (size_t At = I.Operands.size() - 1; At > 1;
           At -= caseWidth(Of, I) + 1)
        Next.push_back(I[At]);
    }
  for (const Id Target : Next)
    visitInPostOrder(Of, Target, Seen, Order);
  Order.push_back(Label);
}

static Program lowerAs(const spirv::Module &Of,
                       std::map<uint32_t, uint32_t> Constants,
                       std::optional<uint32_t> Line) {
  Program Out(Of);
  Out.Constants = std::move(Constants);
  chooseLocalSize(Of, Out, Line);
  if (is_contained(Out.LocalSize, 0) ||
      *max_element(Out.LocalSize) > budget::MaxInvocations ||
      Out.invocations() > budget::MaxInvocations)
    throw std::runtime_error("its workgroup must have 1 to " +
                             std::to_string(budget::MaxInvocations) +
                             " invocations");
  Lowering(Of, Out).run();
  slice(Out);
  return Out;
}

static bool overrunsSharedMemory(const Program &Code) {
  return Code.has(Opcode::StoreShared) &&
         simulate(Code, {std::vector<uint64_t>(Code.Takes.Parameters.size(),
                                               Code.invocations())})
             .Overrun;
}

Program lower(const spirv::Module &Of,
              const std::map<uint32_t, uint32_t> &Constants) {
  Program Usual = lowerAs(Of, Constants, /*Line=*/std::nullopt);
  // The room in shared memory says how large the host makes a workgroup.
  if (Usual.IsSizeAssumed && overrunsSharedMemory(Usual))
    for (uint32_t Line = LineLength; Line >= SideLength; Line /= 2)
      if (Program Other = lowerAs(Of, Constants, Line);
          !overrunsSharedMemory(Other))
        return Other;
  return Usual;
}

void Lowering::run() {
  Out.Sites.emplace_back();
  for (const spirv::Instruction &I : Of.Code)
    if (I.Code == Op::OpVariable && I[0] != word(spv::StorageClass::Function))
      declare(I);
  inlineCall(Of.entryPoint()[1], {});
  emit({Opcode::Return});
  markTemporaries();
}

Lowering::Leaves Lowering::inlineCall(Id Function,
                                      std::span<const Id> Arguments) {
  if (++Depth > budget::MaxKernelCallDepth)
    throw std::runtime_error("its calls are nested too deeply");
  const spirv::Instruction *Next = &Of.definition(Function);
  const std::string Name = Of.name(Function);
  Frame In{Name.substr(0, Name.find('(')), allocate(Next->Type)};
  for (auto Given = Arguments.begin(); (++Next)->Code != Op::OpLabel;)
    if (Next->Code == Op::OpFunctionParameter) {
      const Place Passed = Places.lookup(*Given);
      Leaves Value = valueOf(*Given++);
      Places[Next->Result] = Passed;
      Values[Next->Result] = std::move(Value);
    }

  DenseSet<Id> Seen;
  std::vector<Id> Order;
  visitInPostOrder(Of, Next->Result, Seen, Order);
  for (const Id Label : reverse(Order))
    lowerBlock(In, Label);

  for (const uint32_t At : In.Unresolved) {
    Instruction &I = Out.Code[At];
    for (uint32_t *Target : {&I.First, &I.Count, &I.Merge})
      *Target = *Target == 0 ? At + 1 : In.Starts[*Target];
    if (I.Loop)
      I.Loop = In.Starts[*I.Loop];
  }
  for (const uint32_t At : In.Returns)
    Out.Code[At].First = Out.Code.size();
  --Depth;
  return In.Result;
}

void Lowering::lowerBlock(Frame &In, Id Label) {
  In.Starts[In.Block = Label] = Out.Code.size();
  In.Merge = 0;
  for (const spirv::Instruction &I : blockOf(Of, Label))
    switch (I.Code) {
    case Op::OpLine:
      Out.Sites.push_back({{Of.definition(I[0]).text(0), I[1]}, In.Function});
      break;
    case Op::OpVariable:
      declare(I);
      break;
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain: {
      const Place Part = follow(I);
      Places[I.Result] = Part;
      break;
    }
    case Op::OpStore:
      store(I[0], valueOf(I[1]));
      break;
    case Op::OpCopyMemory:
      store(I[0], load(I[1]));
      break;
    case Op::OpAtomicStore:
      store(I[0], {Unknown}, /*IsAtomic=*/true);
      break;
    case Op::OpControlBarrier:
      emit({knownValue(valueOf(I[0])[0]) == word(spv::Scope::Subgroup)
                ? Opcode::SubgroupBarrier
                : Opcode::Barrier});
      break;
    case Op::OpLoopMerge:
      In.Loops[I[0]] = Label;
      break;
    case Op::OpSelectionMerge:
      In.Merge = I[0];
      break;
    case Op::OpBranch:
    case Op::OpBranchConditional:
    case Op::OpSwitch:
    case Op::OpReturn:
    case Op::OpReturnValue:
    case Op::OpUnreachable:
      lowerTerminator(In, I);
      break;
    default:
      if (I.Type != 0) {
        Leaves Value = lowerValue(I);
        Value.resize(widthsOf(I.Type).size(), Unknown);
        Values[I.Result] = std::move(Value);
      }
    }
}

Lowering::Leaves &Lowering::phiInput(const spirv::Instruction &Phi) {
  if (!PhiInputs.contains(Phi.Result))
    PhiInputs[Phi.Result] = allocate(Phi.Type);
  return PhiInputs[Phi.Result];
}

/// Those that take another arm leave their value there unread.
void Lowering::passToPhis(const Frame &In, Id Target) {
  for (const spirv::Instruction &Phi : blockOf(Of, Target))
    for (size_t At = 0; Phi.Code == Op::OpPhi && At < Phi.Operands.size();
         At += 2)
      if (Phi[At + 1] == In.Block)
        assign(phiInput(Phi), valueOf(Phi[At]));
}

/// The label 0 stands for the next instruction.
void Lowering::branch(Frame &In, Register Condition, Id Then, Id Else) {
  Instruction Made{.Code = Opcode::Branch,
                   .A = Condition,
                   .First = Then,
                   .Count = Else,
                   .Merge = In.Merge};
  for (const Id Target : {Then, Else}) {
    if (Target != 0)
      passToPhis(In, Target);
    if (const Id Header = In.Loops[Target]) {
      Made.Merge = Target;
      Made.Loop = Header;
    }
  }
  In.Unresolved.push_back(Out.Code.size());
  emit(Made);
}

void Lowering::lowerTerminator(Frame &In, const spirv::Instruction &I) {
  if (I.Code == Op::OpBranchConditional)
    return branch(In, valueOf(I[0])[0], I[1], I[2]);
  if (I.Code == Op::OpSwitch)
    for (size_t At = 2, Width = caseWidth(Of, I); At < I.Operands.size();
         At += Width + 1)
      branch(In, operate(Op::OpIEqual, valueOf(I[0])[0], constant(I[At]), 1),
             I[At + Width], 0);
  if (I.Code == Op::OpBranch || I.Code == Op::OpSwitch) {
    const Id Target = I[I.Code == Op::OpSwitch ? 1 : 0];
    passToPhis(In, Target);
    In.Unresolved.push_back(Out.Code.size());
    emit({.Code = Opcode::Jump, .First = Target});
    return;
  }
  if (I.Code == Op::OpReturnValue)
    assign(In.Result, valueOf(I[0]));
  if (Depth > 1)
    In.Returns.push_back(Out.Code.size());
  emit({Depth > 1 ? Opcode::Jump : Opcode::Return});
}

/// Only a jump or a branch leads to the start of a block, or ends one.
void Lowering::markTemporaries() {
  constexpr uint32_t Several = ~0U;
  std::vector<uint32_t> Blocks(Out.Registers, 0);
  uint32_t Block = 1;
  for (const Instruction &I : Out.Code) {
    for (const Register Named : {I.Result, I.A, I.B, I.C})
      Blocks[Named] =
          Blocks[Named] == 0 || Blocks[Named] == Block ? Block : Several;
    Block += I.Code >= Opcode::Jump ? 1 : 0;
  }
  for (Instruction &I : Out.Code)
    I.IsTemporary &= Blocks[I.Result] != Several;
}

} // namespace backend_tidy::kernel
