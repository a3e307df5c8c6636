#include "checks/flow/Adoption.h"

#include "checks/flow/Digest.h"
#include "checks/flow/Subterms.h"

using namespace llvm;

namespace backend_tidy::flow {

static bool isNamed(Term T) { return T->is(Op::Name) || T->is(Op::Global); }

static bool isNumbered(Term T) {
  return (T->is(Op::Object) || T->is(Op::Unknown)) && T->Value != 0;
}

Term Adoption::operator()(Term Foreign) {
  if (!Foreign)
    return nullptr;
  if (Term Known = Done.lookup(Foreign))
    return Known;
  Node Copy = *Foreign;
  for (Term &Operand : Copy.Operands)
    Operand = (*this)(Operand);
  if (isNamed(Foreign))
    Copy.Value = Into.name(From.text(Foreign))->Value;
  else if (isNumbered(Foreign))
    Copy.Value = ++Into.Serial;
  // Operands that commute are ordered as each world has made them.
  Term Own = Foreign->isBinary() && Foreign->Kind < Op::Not
                 ? Into.binary(Foreign->Kind, Copy[0], Copy[1])
                 : Into.make(Copy);
  return Done[Foreign] = Own;
}

uint64_t Terms::shapeOf(ArrayRef<Term> Roots) const {
  Digest Shape;
  DenseMap<Term, unsigned> Numbers;
  walk(Roots, [&](Term Part) {
    Shape.add(Part->Kind);
    if (isNamed(Part))
      Shape.add(text(Part));
    else if (Part->is(Op::Parameter))
      Shape.add(parameterIndex(Part));
    else if (!isNumbered(Part))
      Shape.add(Part->Value);
    for (Term Operand : Part->Operands)
      Shape.add(Numbers.try_emplace(Operand, Numbers.size()).first->second);
    return true;
  });
  return Shape.value();
}

} // namespace backend_tidy::flow
