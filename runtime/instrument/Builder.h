// Adds types, constants, variables and instructions to a SPIR-V module.
#pragma once

#include "checks/spirv/Module.h"

namespace backend_tidy::instrument {

class Builder {
public:
  using Id = spirv::Id;
  using Op = spirv::Op;
  using Words = std::vector<uint32_t>;

  explicit Builder(const spirv::Module &Of);

  Id newId() { return Bound++; }
  /// The module's own, if it has one: SPIR-V allows no second.
  Id type(Op Kind, Words Operands = {});
  Id pointerTo(spv::StorageClass Class, Id Pointee) {
    return type(Op::OpTypePointer, {spirv::word(Class), Pointee});
  }
  /// Of the type Unsigned.
  Id constant(uint32_t Value);
  /// Declares something at the end of the module's types.
  Id declare(Op Kind, Id Type, Words Operands);
  Id variable(spv::StorageClass Class, Id Type, Words Initializer = {});
  void decorate(Op Kind, Words Operands) {
    Decorations.push_back({Kind, 0, 0, std::move(Operands)});
  }
  Id builtIn(spv::BuiltIn Which, Id Type);

  /// These add to the functions.
  /// @{
  Id emit(Op Kind, Id Type, Words Operands);
  void emit(Op Kind, Words Operands) {
    Functions.push_back({Kind, 0, 0, std::move(Operands)});
  }
  void label(Id Block) { Functions.push_back({Op::OpLabel, 0, Block}); }
  /// Starts a block that runs only if \p Condition holds.
  Id beginIf(Id Condition);
  void endIf(Id Merge);
  /// @}

  /// The module, with Functions in the place of its own.
  Words finish();

  std::vector<spirv::Instruction> Functions;

private:
  const spirv::Module &Of;
  Id Bound;
  std::map<std::pair<Op, Words>, Id> Types;
  std::map<uint32_t, Id> Constants;
  std::vector<spirv::Instruction> Decorations, Declarations;
  /// What the entry point must list.
  std::vector<Id> Listed;

public:
  const Id Bool, Unsigned;
};

} // namespace backend_tidy::instrument
