#include "checks/symbolic/TermImporter.h"

using namespace llvm;

namespace backend_tidy::flow {

static bool isNamed(Term T) { return T->is(Op::Name) || T->is(Op::Global); }

static bool isNumbered(Term T) {
  return (T->is(Op::Object) || T->is(Op::Unknown)) && T->Value != 0;
}

Term TermImporter::operator()(Term Foreign, Binder Bind) {
  if (!Foreign)
    return nullptr;
  if (Term Known = Done.lookup(Foreign))
    return Known;
  Node Copy = *Foreign;
  for (Term &Operand : Copy.Operands)
    Operand = (*this)(Operand, Bind);
  if (Bind && (Foreign->is(Op::Parameter) || Foreign->is(Op::Contents)))
    return Done[Foreign] = Bind(Copy);
  if (isNamed(Foreign))
    Copy.Value = Into.name(From.text(Foreign))->Value;
  else if (isNumbered(Foreign))
    Copy.Value = ++Into.Serial;
  // Operands that commute are ordered as each context has made them.
  Term Own = Bind || (Foreign->isBinary() && Foreign->Kind < Op::Not)
                 ? Into.simplify(Copy)
                 : Into.make(Copy);
  return Done[Foreign] = Own;
}

} // namespace backend_tidy::flow
