// Prints terms as expressions.
#include "checks/symbolic/Term.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace backend_tidy::flow {
namespace {

class TermPrinter {
public:
  TermPrinter(const Terms &T, Terms::ParameterNamer NameParameter)
      : T(T), NameParameter(NameParameter) {}

  std::string operator()(Term Root) {
    // Terms share their parts, and may be far too large to write out.
    if (PartsLeft == 0)
      return "...";
    --PartsLeft;
    const auto [A, B, C] = Root->Operands;
    switch (Root->Kind) {
    case Op::Constant:
      return itostr(Root->Value);
    case Op::Name:
      return T.text(Root).str();
    case Op::Function:
      return "function#" + utohexstr(Root->Value, /*LowerCase=*/true);
    case Op::Object:
      return "object#" + itostr(Root->Value);
    case Op::Global:
      return "&" + T.text(Root).str();
    case Op::Parameter:
      return NameParameter ? NameParameter(Root)
                           : "parameter#" + utostr(Terms::parameterIndex(Root));
    case Op::Unknown:
      return spellUnknown(Root);
    case Op::Contents:
      return "(*" + (*this)(A) + ")";
    case Op::Select:
      return part(Root);
    case Op::Member:
      return "&" + part(Root);
    case Op::Pair:
      return list(B ? ArrayRef(Root->Operands).take_front(2) : ArrayRef(A));
    case Op::View:
      return call("view", A);
    case Op::Offset:
      return call("offset", {A, B});
    case Op::Product:
      return call("product", A);
    case Op::Update:
      return call("update", Root->Operands);
    case Op::Source:
      return call("source", A);
    case Op::Convert:
      return call(spellingOf(Root->Fits), A);
    case Op::Not:
      return "!" + (*this)(A);
    case Op::Choice:
      return call("if", Root->Operands);
    default:
      return "(" + list({A, B}, (" " + spellingOf(Root->Kind) + " ").str()) +
             ")";
    }
  }

private:
  std::string list(ArrayRef<Term> Parts, StringRef Separator = ", ") {
    SmallVector<std::string> Spelt;
    for (Term Part : Parts)
      Spelt.push_back((*this)(Part));
    return join(Spelt, Separator);
  }

  std::string call(StringRef Name, ArrayRef<Term> Arguments) {
    return (Name + "(" + list(Arguments) + ")").str();
  }

  std::string part(Term Root) {
    const bool IsField = (*Root)[1]->is(Op::Name);
    return list({(*Root)[0], (*Root)[1]}, IsField ? "." : "[") +
           (IsField ? "" : "]");
  }

  /// Such as `unseen#3(n)`, with what it depends on.
  std::string spellUnknown(Term Root) {
    constexpr auto Kinds =
        std::to_array<StringLiteral>({"foreign", "derived", "opaque", "unseen",
                                      "widened", "skipped", "undeclared"});
    static_assert(Kinds.size() ==
                  static_cast<size_t>(UnknownKind::Undeclared) + 1);
    const StringRef Applied = T.appliedFunction(Root);
    const std::string Name =
        Kinds[static_cast<size_t>(Root->Why)].str() + "#" +
        (Applied.empty() ? itostr(Root->Value) : Applied.str());
    return (*Root)[0] ? call(Name, (*Root)[0]) : Name;
  }

  const Terms &T;
  Terms::ParameterNamer NameParameter;
  unsigned PartsLeft = 200;
};

} // namespace

std::string Terms::spell(Term Root, ParameterNamer NameParameter) const {
  return TermPrinter(*this, NameParameter)(Root);
}

LLVM_DUMP_METHOD void Terms::dump(Term Root) const {
  errs() << spell(Root) << '\n';
}

} // namespace backend_tidy::flow
