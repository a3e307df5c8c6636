#include "checks/kernel/Program.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using backend_tidy::spirv::Op;

namespace backend_tidy::kernel {

bool Program::has(Opcode Wanted) const {
  return any_of(Code, [&](const Instruction &I) { return I.Code == Wanted; });
}

static std::optional<uint64_t> divide(Op Operator, uint64_t A, uint64_t B,
                                      int64_t Left, int64_t Right) {
  if (B == 0)
    return std::nullopt;
  if (Operator == Op::OpUDiv || Operator == Op::OpUMod)
    return Operator == Op::OpUDiv ? A / B : A % B;
  // The smallest number has no opposite, and would trap.
  if (Right == -1)
    return Operator == Op::OpSDiv ? -A : 0;
  const int64_t Rest = Left % Right;
  if (Operator == Op::OpSMod && Rest != 0 && (Rest < 0) != (Right < 0))
    return Rest + Right;
  return Operator == Op::OpSDiv ? Left / Right : Rest;
}

static std::optional<uint64_t> computeWide(const Instruction &I, uint64_t A,
                                           uint64_t B) {
  const int64_t Left = SignExtend64(A, I.OperandBits);
  const int64_t Right = SignExtend64(B, I.OperandBits);
  switch (I.Operator) {
  case Op::OpIAdd:
    return A + B;
  case Op::OpISub:
    return A - B;
  case Op::OpIMul:
    return A * B;
  case Op::OpUDiv:
  case Op::OpUMod:
  case Op::OpSDiv:
  case Op::OpSRem:
  case Op::OpSMod:
    return divide(I.Operator, A, B, Left, Right);
  case Op::OpShiftLeftLogical:
    return A << B % I.OperandBits;
  case Op::OpShiftRightLogical:
    return A >> B % I.OperandBits;
  case Op::OpShiftRightArithmetic:
    return Left >> B % I.OperandBits;
  case Op::OpBitwiseAnd:
  case Op::OpLogicalAnd:
    return A & B;
  case Op::OpBitwiseOr:
  case Op::OpLogicalOr:
    return A | B;
  case Op::OpBitwiseXor:
    return A ^ B;
  case Op::OpIEqual:
  case Op::OpLogicalEqual:
    return A == B;
  case Op::OpINotEqual:
  case Op::OpLogicalNotEqual:
    return A != B;
  case Op::OpULessThan:
    return A < B;
  case Op::OpULessThanEqual:
    return A <= B;
  case Op::OpUGreaterThan:
    return A > B;
  case Op::OpUGreaterThanEqual:
    return A >= B;
  case Op::OpSLessThan:
    return Left < Right;
  case Op::OpSLessThanEqual:
    return Left <= Right;
  case Op::OpSGreaterThan:
    return Left > Right;
  case Op::OpSGreaterThanEqual:
    return Left >= Right;
  case Op::OpSNegate:
    return -A;
  case Op::OpNot:
  case Op::OpLogicalNot:
    return ~A;
  case Op::OpUConvert:
    return A;
  case Op::OpSConvert:
    return Left;
  case Op::OpBitCount:
    return popcount(A);
  default:
    return std::nullopt;
  }
}

std::optional<uint64_t> compute(const Instruction &I, uint64_t A, uint64_t B) {
  const std::optional<uint64_t> Wide = computeWide(I, A, B);
  return Wide ? *Wide & maskTrailingOnes<uint64_t>(I.Bits) : Wide;
}

namespace {

class Liveness {
public:
  explicit Liveness(const Program &Whole) : Registers(Whole.Registers) {
    for (BitVector Before(Whole.Registers, true); Before != Registers;) {
      Before = Registers;
      for (const Instruction &I : reverse(Whole.Code))
        if (keeps(I))
          markOperands(I);
    }
  }

  [[nodiscard]] bool isLive(Register One) const {
    return One != Unknown && Registers[One];
  }

  [[nodiscard]] bool keeps(const Instruction &I) const {
    if (I.Code == Opcode::StoreIndexed)
      return Registers.find_first_in(I.First, I.First + I.Count) >= 0;
    return I.Code > Opcode::StoreIndexed || isLive(I.Result);
  }

private:
  void markOperands(const Instruction &I) {
    Registers.set(I.A).set(I.B).set(I.C);
    if (I.Code == Opcode::LoadIndexed)
      Registers.set(I.First, I.First + I.Count);
  }

  BitVector Registers;
};

} // namespace

void slice(Program &Whole) {
  const Liveness Live(Whole);
  std::vector<uint32_t> Moved;
  std::vector<Instruction> Kept;
  for (const Instruction &I : Whole.Code) {
    Moved.push_back(Kept.size());
    if (Live.keeps(I))
      Kept.push_back(I);
  }
  Moved.push_back(Kept.size());
  for (Instruction &I : Kept) {
    if (I.Code == Opcode::LoadShared && !Live.isLive(I.Result))
      I.Result = Unknown;
    if (I.Code != Opcode::Jump && I.Code != Opcode::Branch)
      continue;
    for (uint32_t *Target : {&I.First, &I.Count, &I.Merge})
      *Target = Moved[*Target];
    if (I.Loop)
      I.Loop = Moved[*I.Loop];
  }
  Whole.Code = std::move(Kept);
  erase_if(Whole.Inputs,
           [&](const Input &One) { return !Live.isLive(One.Into); });
}

} // namespace backend_tidy::kernel
