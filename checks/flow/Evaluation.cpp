#include "checks/flow/Evaluation.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

int64_t addressValue(Term Address) {
  if (Address->is(Op::Function))
    return Address->Value;
  return (int64_t{1} << 48) + (int64_t{Address->Id} << 12);
}

Evaluation::Evaluation(ArrayRef<Term> Roots) {
  for (Term Root : Roots)
    add(Root);
}

unsigned Evaluation::add(Term T) {
  if (const auto Known = Slots.find(T); Known != Slots.end())
    return Known->second;
  int64_t Initial = 1;
  if (T->isVariable()) {
    Variables.push_back(T);
  } else if (T->Kind < Op::Source) {
    Initial = T->isConstant() ? T->Value : addressValue(T);
  } else {
    Step S{T, 0, {}};
    for (const auto [Operand, Slot] : zip(T->Operands, S.Operands))
      Slot = Operand ? add(Operand) : 0;
    S.Result = Values.size();
    Steps.push_back(S);
  }
  Values.push_back(Initial);
  return Slots[T] = Values.size() - 1;
}

void Evaluation::set(const Assignment &Known) {
  for (Term Variable : Variables)
    set(Variable, Known.lookup_or(Variable, 1));
}

void Evaluation::run() {
  for (const Step &S : Steps) {
    const int64_t A = Values[S.Operands[0]];
    const int64_t B = Values[S.Operands[1]];
    int64_t &Result = Values[S.Result];
    switch (S.Computed->Kind) {
    case Op::Source:
      Result = A;
      break;
    case Op::Choice:
      Result = A != 0 ? B : Values[S.Operands[2]];
      break;
    case Op::Convert:
      Result = wrap(A, S.Computed->Fits);
      break;
    case Op::Not:
      Result = A == 0;
      break;
    default:
      Result = fold(S.Computed->Kind, A, B);
    }
  }
}

int64_t evaluate(Term Root, const Assignment &Known) {
  Evaluation E(Root);
  E.set(Known);
  E.run();
  return E[Root];
}

} // namespace backend_tidy::flow
