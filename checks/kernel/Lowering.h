// Turns a SPIR-V module into a kernel's program.
#pragma once

#include "checks/kernel/Program.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace backend_tidy::kernel {

/// \p Constants are specialization constants by their ids. It throws a
/// std::exception for a module that it cannot read.
Program lower(const spirv::Module &Of,
              const std::map<uint32_t, uint32_t> &Constants);

class Lowering {
public:
  Lowering(const spirv::Module &Of, Program &Out) : Of(Of), Out(Out) {}

  void run();

private:
  using Id = spirv::Id;
  using Op = spirv::Op;
  /// The numbers in a value, depth first.
  using Leaves = llvm::SmallVector<Register, 4>;

  /// What a pointer leads to.
  struct Place {
    enum Category : uint8_t { Other, Registers, Shared, Buffer };

    Category Kind = Other;
    /// The variable's registers or cells; of a buffer, its resource.
    uint32_t First = 0, Count = 0;
    /// From there; of a buffer, the index into its array without a length.
    Register Offset = Unknown;
    bool IsReadOnly = false;
  };
  /// One inlined call.
  struct Frame {
    std::string Function;
    Leaves Result;
    /// The positions of jumps to its end.
    std::vector<uint32_t> Returns = {};
    std::map<Id, uint32_t> Starts = {};
    /// Jumps and branches, whose targets are still labels.
    std::vector<uint32_t> Unresolved = {};
    /// By its merge block, each loop's header.
    std::map<Id, Id> Loops = {};
    Id Block = 0, Merge = 0;
  };

  // LowerControl.cpp
  Leaves inlineCall(Id Function, std::span<const Id> Arguments);
  void lowerBlock(Frame &In, Id Label);
  void lowerTerminator(Frame &In, const spirv::Instruction &I);
  void branch(Frame &In, Register Condition, Id Then, Id Else);
  void passToPhis(const Frame &In, Id Target);
  Leaves &phiInput(const spirv::Instruction &Phi);
  void markTemporaries();

  // LowerValues.cpp
  Leaves lowerValue(const spirv::Instruction &I);
  Leaves lowerComposite(const spirv::Instruction &I);
  Leaves lowerExtended(const spirv::Instruction &I);
  Leaves lowerConstant(const spirv::Instruction &I);
  Leaves valueOf(Id Value);
  Register constant(uint64_t Value);
  [[nodiscard]] std::optional<uint64_t> knownValue(Register One) const;
  Register operate(Op Operator, Register A, Register B, uint8_t Bits = 32,
                   uint8_t OperandBits = 32);
  Register select(Register Condition, Register Then, Register Else);
  Instruction &emit(Instruction Made);
  Leaves allocate(Id Type);
  void assign(const Leaves &To, const Leaves &From);

  // LowerMemory.cpp
  /// For each leaf, the bits of an integer, 1 for a bool, or else 0.
  const std::vector<uint8_t> &widthsOf(Id Type);
  /// How many leaves of \p Whole come before its part \p Index.
  uint32_t offsetOf(Id Whole, uint32_t Index);
  void declare(const spirv::Instruction &Variable);
  Place placeOfInput(Id Variable, Id Type);
  Place follow(const spirv::Instruction &Chain);
  Leaves load(Id Pointer);
  void store(Id Pointer, const Leaves &Value, bool IsAtomic = false);
  void touchBuffer(const Place &At, bool IsWrite);

  const spirv::Module &Of;
  Program &Out;
  llvm::DenseMap<Id, Leaves> Values, PhiInputs;
  llvm::DenseMap<Id, Place> Places;
  std::map<Id, std::vector<uint8_t>> Widths;
  std::map<uint64_t, Register> ConstantRegisters;
  llvm::DenseMap<Register, uint64_t> Constants;
  unsigned Depth = 0;
};

} // namespace backend_tidy::kernel
