// Prints the IR of a function.
#include "checks/ir/Function.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace backend_tidy::flow {

StringRef spellingOf(Op Kind) {
  constexpr auto Binary = std::to_array<StringLiteral>(
      {"+", "-", "*", "/",  "/u", "%", "%u", "<<", ">>", ">>u",
       "&", "|", "^", "==", "is", "<", "<u", "!",  "&&", "||"});
  constexpr auto First = static_cast<size_t>(Op::Add);
  static_assert(First + Binary.size() == static_cast<size_t>(Op::Or) + 1);
  return Binary.at(static_cast<size_t>(Kind) - First);
}

std::string spellingOf(IntegerType Type) {
  return (Type.Signed ? "i" : "u") + utostr(Type.Bits);
}

static std::string nameOf(Value Position) { return "%" + utostr(Position); }

static std::string spell(const Call &Made) {
  const std::string Callee =
      Made.Callee->IsUndeclared ? "(undeclared)"
      : Made.Target == NoValue  ? Made.Callee->Name
                                : Made.Callee->Name + "*" + nameOf(Made.Target);
  return "call " + Callee + "(" +
         join(map_range(Made.Arguments, nameOf), ", ") + ")";
}

static std::string spell(const Function &F, const Instruction &I) {
  const std::string A = nameOf(I.A);
  const std::string B = nameOf(I.B);
  switch (I.Code) {
  case Opcode::Constant:
    return itostr(I.Immediate);
  case Opcode::Argument:
    return "argument " + itostr(I.Immediate);
  case Opcode::Allocate:
    return "allocate";
  case Opcode::Global:
    return "global " + F.Names[I.Immediate];
  case Opcode::Function:
    return "function " + utohexstr(I.Immediate, /*LowerCase=*/true);
  case Opcode::Unknown:
    return "unknown";
  case Opcode::Undeclared:
    return I.A == NoValue ? "undeclared" : "undeclared " + A + ", " + B;
  case Opcode::Field:
    return "field " + A + ", " + F.Names[I.Immediate];
  case Opcode::Element:
    return "element " + A + ", " + B;
  case Opcode::Offset:
    return "offset " + A + ", " + B;
  case Opcode::Load:
    return "load " + A;
  case Opcode::Store:
    return "store " + B + " to " + A;
  case Opcode::Convert:
    return "convert " + A + " to " + spellingOf(I.Width);
  case Opcode::Binary:
    return A + " " + spellingOf(I.Operator).str() + " " + B;
  case Opcode::Source:
    return "source " + A;
  case Opcode::Call:
    return spell(F.Calls[I.Immediate]);
  case Opcode::Assume:
    return "assume " + A;
  case Opcode::Jump:
    return "jump to " + B;
  case Opcode::Branch:
    return "unless " + A + ", jump to " + B;
  case Opcode::Once:
    return "once, else jump to " + B;
  case Opcode::Loop:
    return "loop until " + B;
  case Opcode::Test:
    return "unless " + A + ", leave loop " + B;
  case Opcode::Repeat:
    return "repeat loop " + B;
  case Opcode::Return:
    return I.A == NoValue ? "return" : "return " + A;
  case Opcode::Stop:
    return "stop";
  }
  llvm_unreachable("every opcode has its spelling");
}

void Function::print(raw_ostream &Out) const {
  Out << "function " << name() << "(";
  interleaveComma(Interface->Parameters, Out, [&](const Parameter &P) {
    Out << (P.Name.empty() ? "_" : P.Name);
  });
  Out << "), line " << Where.Line << '\n';
  ArrayRef Rest(Statements);
  unsigned Line = 0;
  for (const auto [Position, I] : enumerate(Code)) {
    for (; !Rest.empty() && Rest.front().first <= Position;
         Rest = Rest.drop_front())
      if (const unsigned Next = Rest.front().second.first;
          std::exchange(Line, Next) != Next)
        Out << "  ; line " << Line << '\n';
    Out << "  " << nameOf(Position) << ": " << spell(*this, I) << '\n';
  }
}

LLVM_DUMP_METHOD void Function::dump() const { print(errs()); }

} // namespace backend_tidy::flow
