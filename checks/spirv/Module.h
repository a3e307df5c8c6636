// A SPIR-V module as a list of instructions. The shim uses it too, so it needs
// nothing of LLVM's.
#pragma once

#include <spirv/unified1/spirv.hpp11>

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace backend_tidy::spirv {

using Id = uint32_t;
using spv::Op;

/// The word for an enumerator.
template <class Enum> constexpr uint32_t word(Enum Value) {
  return static_cast<uint32_t>(Value);
}

struct Instruction {
  Op Code = Op::OpNop;
  Id Type = 0;
  Id Result = 0;
  std::vector<uint32_t> Operands = {};

  [[nodiscard]] uint32_t operator[](size_t Index) const {
    return Operands.at(Index);
  }
  [[nodiscard]] std::span<const uint32_t> from(size_t Index) const {
    return std::span(Operands).subspan(std::min(Index, Operands.size()));
  }
  /// The string that starts at an operand.
  [[nodiscard]] std::string text(size_t Index) const;
  void appendTo(std::vector<uint32_t> &Words) const;
};

/// Whatever finds the module malformed throws a std::exception.
class Module {
public:
  explicit Module(std::span<const uint32_t> Words);

  static constexpr size_t HeaderWords = 5;
  static constexpr uint32_t NoMember = ~0U;

  /// Such as 0x10300 for 1.3.
  uint32_t Version = 0;
  /// Above each id.
  Id Bound = 0;
  std::vector<Instruction> Code;

  [[nodiscard]] const Instruction &definition(Id Of) const;
  [[nodiscard]] const Instruction &typeOf(Id Value) const {
    return definition(definition(Value).Type);
  }
  [[nodiscard]] Id pointeeOf(Id Pointer) const { return typeOf(Pointer)[1]; }
  /// The type of a part of a composite type.
  [[nodiscard]] Id partOf(Id Type, uint64_t Index) const;
  /// The low word of a constant, or of a specialization constant's default.
  [[nodiscard]] uint32_t constant(Id Of) const;

  /// Its first operand, or 0 if it has none.
  [[nodiscard]] std::optional<uint32_t>
  decoration(Id Target, spv::Decoration Kind, uint32_t Member = NoMember) const;
  /// Empty without debug information.
  [[nodiscard]] std::string name(Id Target, uint32_t Member = NoMember) const;
  /// The variable or constant that is decorated so, or 0.
  [[nodiscard]] Id builtIn(spv::BuiltIn Wanted) const;
  /// The OpEntryPoint of the first compute shader.
  [[nodiscard]] const Instruction &entryPoint() const;

private:
  std::vector<uint32_t> Positions;
  std::map<std::tuple<Id, uint32_t, uint32_t>, uint32_t> Decorations;
  std::map<std::pair<Id, uint32_t>, std::string> Names;
};

} // namespace backend_tidy::spirv
