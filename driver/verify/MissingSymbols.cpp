#include "driver/verify/MissingSymbols.h"

#include "driver/verify/InputWriter.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace backend_tidy::verify {

/// For data whose type no unit knows, such as a table of virtual functions.
constexpr unsigned UsualBytes = 4096;

/// The result's type and value. The type only has to be passed as the real one
/// is: a destructor puts it in memory.
static std::pair<std::string, std::string> resultOf(const Import &Needed) {
  switch (Needed.Gives) {
  case Import::Boolean:
    return {"bool", "true"};
  case Import::Pointer:
    return {"void *", "witnessMemory()"};
  case Import::Real:
    return {"double", "0"};
  case Import::PlainObject:
    return {formatv("Bytes<{0}>", Needed.Bytes), "{}"};
  case Import::Object:
    return {formatv("Object<{0}>", Needed.Bytes), "{}"};
  default:
    return {"long", "0"};
  }
}

std::string writeStandIns(const Units &Project,
                          const std::set<std::string> &Symbols) {
  std::string Text = "// Written by `backend-tidy verify`, for the symbols "
                     "that nothing defines.\n"
                     "#include <backend-tidy/Witness.h>\n\n"
                     "template <int Size> struct Bytes { char Zeros[Size]; };\n"
                     "template <int Size> struct Object { char Zeros[Size]; "
                     "~Object() {} };\n\n";
  raw_string_ostream Out(Text);
  for (const auto [Index, Symbol] : enumerate(Symbols)) {
    const std::string Name = demangle(Symbol);
    const Import Needed = Project.importOf(Symbol).value_or(Import{
        Name == Symbol || StringRef(Name).contains('(') ? Import::Number
                                                        : Import::Variable});
    const std::string Label = " __asm__(" + stringLiteral(Symbol) + ")";
    if (Needed.Gives == Import::Variable) {
      Out << formatv("alignas(64) [[gnu::weak]] char stand_in_{0}[{1}]{2};\n",
                     Index, std::max(Needed.Bytes, UsualBytes), Label);
      continue;
    }
    const auto [Type, Value] = resultOf(Needed);
    Out << formatv("[[gnu::weak]] {0} stand_in_{1}(){2};\n{0} stand_in_{1}() "
                   "{{\n  witnessStandIn({3}, {4});\n  return {5};\n}\n",
                   Type, Index, Label, stringLiteral(Name),
                   Needed.Stops      ? "WitnessStops"
                   : Needed.MayGuard ? "WitnessMayGuard"
                                     : "WitnessReturns",
                   Value);
  }
  return Text;
}

} // namespace backend_tidy::verify
