#define SPV_ENABLE_UTILITY_CODE
#include "checks/spirv/Module.h"

#include <cstring>
#include <stdexcept>

namespace backend_tidy::spirv {

/// The specification's own limit.
constexpr Id MaxBound = 4'194'303;
constexpr uint32_t NoPosition = ~0U;

std::string Instruction::text(size_t Index) const {
  const std::span<const uint32_t> Words = from(Index);
  const auto *First = reinterpret_cast<const char *>(Words.data());
  return {First, Words.empty() ? 0 : strnlen(First, Words.size_bytes())};
}

void Instruction::appendTo(std::vector<uint32_t> &Words) const {
  const size_t Start = Words.size();
  Words.push_back(word(Code));
  for (const Id Optional : {Type, Result})
    if (Optional != 0)
      Words.push_back(Optional);
  Words.insert(Words.end(), Operands.begin(), Operands.end());
  Words[Start] |= (Words.size() - Start) << spv::WordCountShift;
}

static Instruction decode(std::span<const uint32_t> Words) {
  Instruction Read{static_cast<Op>(Words.front() & spv::OpCodeMask)};
  bool HasResult = false;
  bool HasType = false;
  spv::HasResultAndType(Read.Code, &HasResult, &HasType);
  size_t Next = 1;
  for (const auto &[Has, Field] :
       {std::pair(HasType, &Read.Type), std::pair(HasResult, &Read.Result)})
    if (Has && Next < Words.size())
      *Field = Words[Next++];
  Read.Operands.assign(Words.begin() + std::ptrdiff_t(Next), Words.end());
  return Read;
}

Module::Module(std::span<const uint32_t> Words) {
  if (Words.size() < HeaderWords || Words[0] != spv::MagicNumber ||
      Words[3] > MaxBound)
    throw std::runtime_error("it has no header of SPIR-V");
  Version = Words[1];
  Bound = Words[3];
  Positions.resize(Bound, NoPosition);
  for (Words = Words.subspan(HeaderWords); !Words.empty();) {
    const size_t Count = Words.front() >> spv::WordCountShift;
    if (Count == 0 || Count > Words.size())
      throw std::runtime_error("one of its instructions is cut short");
    const Instruction &I = Code.emplace_back(decode(Words.first(Count)));
    Words = Words.subspan(Count);
    if (I.Result != 0)
      Positions.at(I.Result) = Code.size() - 1;
    if (I.Code == Op::OpDecorate)
      Decorations[{I[0], NoMember, I[1]}] = I.from(2).empty() ? 0 : I[2];
    else if (I.Code == Op::OpMemberDecorate)
      Decorations[{I[0], I[1], I[2]}] = I.from(3).empty() ? 0 : I[3];
    else if (I.Code == Op::OpName)
      Names[{I[0], NoMember}] = I.text(1);
    else if (I.Code == Op::OpMemberName)
      Names[{I[0], I[1]}] = I.text(2);
  }
}

const Instruction &Module::definition(Id Of) const {
  if (Of >= Positions.size() || Positions[Of] == NoPosition)
    throw std::runtime_error("it uses an instruction that is newer than this "
                             "build's SPIR-V headers, or an undefined id");
  return Code[Positions[Of]];
}

Id Module::partOf(Id Type, uint64_t Index) const {
  const Instruction &Whole = definition(Type);
  return Whole[Whole.Code == Op::OpTypeStruct ? Index : 0];
}

uint32_t Module::constant(Id Of) const {
  const Instruction &I = definition(Of);
  if (I.Code == Op::OpConstant || I.Code == Op::OpSpecConstant)
    return I[0];
  if (I.Code != Op::OpConstantNull)
    throw std::runtime_error("it computes a number that must be a literal");
  return 0;
}

std::optional<uint32_t> Module::decoration(Id Target, spv::Decoration Kind,
                                           uint32_t Member) const {
  const auto Found = Decorations.find({Target, Member, word(Kind)});
  return Found == Decorations.end() ? std::nullopt
                                    : std::optional(Found->second);
}

std::string Module::name(Id Target, uint32_t Member) const {
  const auto Found = Names.find({Target, Member});
  return Found == Names.end() ? "" : Found->second;
}

Id Module::builtIn(spv::BuiltIn Wanted) const {
  for (const auto &[Key, Value] : Decorations)
    if (std::get<2>(Key) == word(spv::Decoration::BuiltIn) &&
        Value == word(Wanted))
      return std::get<0>(Key);
  return 0;
}

const Instruction &Module::entryPoint() const {
  for (const Instruction &I : Code)
    if (I.Code == Op::OpEntryPoint &&
        I[0] == word(spv::ExecutionModel::GLCompute))
      return I;
  throw std::runtime_error("it has no compute shader");
}

} // namespace backend_tidy::spirv
