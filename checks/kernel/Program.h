// A compute shader, reduced to the integers that steer it and to its uses of
// barriers and memory. Calls are inlined, and each value is one number.
#pragma once

#include "checks/spirv/Interface.h"
#include "checks/support/Location.h"

#include <array>

namespace backend_tidy::kernel {

using Register = uint32_t;
/// Stands for each value that is not followed, such as a floating-point one.
inline constexpr Register Unknown = 0;
/// Stands for each 32-bit integer in a storage buffer.
inline constexpr Register BufferWord = 1;

enum class Opcode : uint8_t {
  Copy,         ///< Result = A.
  Compute,      ///< Result = A Operator B.
  Select,       ///< Result = A ? B : C.
  Elect,        ///< Result = whether it is its subgroup's first active one.
  LoadIndexed,  ///< Result = the register First + A, of Count.
  StoreIndexed, ///< The register First + A, of Count, = B.
  LoadShared,   ///< Result = the cell First + A, of Count.
  StoreShared,  ///< The cell First + A, of Count, = B.
  ForgetShared, ///< Likewise for an atomic operation, which is no race.
  AccessBuffer, ///< The element A of the resource First is read or written.
  Barrier,      ///< For the workgroup.
  SubgroupBarrier,
  Jump,   ///< To First.
  Branch, ///< To First if A, and else to Count.
  Return,
};

struct Instruction {
  Opcode Code;
  Register Result = Unknown;
  Register A = Unknown, B = Unknown, C = Unknown;
  uint32_t First = 0, Count = 0;
  spirv::Op Operator = spirv::Op::OpNop;
  /// Of the result, and of A.
  uint8_t Bits = 0, OperandBits = 0;
  /// A comparison that the shader spells out, or an access that writes.
  bool IsTest = false, IsWrite = false;
  /// Only its own block reads the result, so idle invocations need not keep
  /// their old one.
  bool IsTemporary = false;
  /// Of a branch: where its arms meet, and the start of the loop that it may
  /// leave for there.
  uint32_t Merge = 0;
  std::optional<uint32_t> Loop = {};
  uint32_t Site = 0;
};

struct Site {
  Location Where; ///< Its file is empty without debug information.
  std::string Function;
};

/// How a register starts. All others start as 0.
struct Input {
  enum Category : uint8_t { Constant, Parameter, BuiltIn };

  Register Into;
  Category Kind;
  /// The number, a position in the interface, or a spv::BuiltIn.
  uint64_t Value;
  uint32_t Axis = 0;
};

struct Program {
  explicit Program(const spirv::Module &Of) : Takes(Of) {}

  spirv::Interface Takes;
  std::array<uint32_t, 3> LocalSize{1, 1, 1};
  /// Whether the host chooses that, and nothing says what it chooses.
  bool IsSizeAssumed = false;
  /// The specialization constants that do not keep their defaults.
  std::map<uint32_t, uint32_t> Constants;
  std::vector<Instruction> Code;
  std::vector<Input> Inputs;
  uint32_t Registers = BufferWord + 1;
  uint32_t SharedCells = 0;
  /// By their first cells.
  std::map<uint32_t, std::string> SharedNames;
  std::vector<Site> Sites;

  [[nodiscard]] uint32_t invocations() const {
    return LocalSize[0] * LocalSize[1] * LocalSize[2];
  }
  [[nodiscard]] bool has(Opcode Wanted) const;
};

/// The result of an Opcode::Compute; nothing if that is undefined.
std::optional<uint64_t> compute(const Instruction &I, uint64_t A, uint64_t B);

/// Drops what bears on no branch and no address.
void slice(Program &Whole);

} // namespace backend_tidy::kernel
