#include "checks/symbolic/Evaluation.h"

#include "llvm/ADT/STLExtras.h"

#include <queue>

using namespace llvm;

namespace backend_tidy::flow {

int64_t addressValue(Term Address) {
  if (Address->is(Op::Function))
    return Address->Value;
  return (int64_t{1} << 48) + (int64_t{Address->Id} << 12);
}

Evaluation::Evaluation(ArrayRef<Term> Roots, const Assignment &Initial) {
  for (Term Root : Roots) {
    Cell &Added = Cells[add(Root, Initial)];
    Added.IsRoot = true;
    if (Added.Value == 0)
      FalseRoots.insert(Root);
  }
}

unsigned Evaluation::add(Term T, const Assignment &Initial) {
  if (const auto Known = Slots.find(T); Known != Slots.end())
    return Known->second;
  Cell New{T};
  if (T->isVariable()) {
    Variables.push_back(T);
    New.Value = Initial.valueOr(T, 1);
  } else if (!T->isComputed()) {
    New.Value = T->isConstant() ? T->Value : addressValue(T);
  } else {
    for (const auto [Operand, Slot] : zip(T->Operands, New.Operands))
      Slot = add(Operand ? Operand : (*T)[0], Initial);
    for (const unsigned Slot : New.Operands)
      if (auto &Users = Cells[Slot].Users;
          Users.empty() || Users.back() != Cells.size())
        Users.push_back(Cells.size());
    New.Value = compute(New);
  }
  Cells.push_back(std::move(New));
  return Slots[T] = Cells.size() - 1;
}

int64_t Evaluation::compute(const Cell &C) {
  ++Work;
  const int64_t A = Cells[C.Operands[0]].Value;
  const int64_t B = Cells[C.Operands[1]].Value;
  switch (C.Computed->Kind) {
  case Op::Source:
    return A;
  case Op::Choice:
    return A != 0 ? B : Cells[C.Operands[2]].Value;
  case Op::Convert:
    return wrap(A, C.Computed->Fits);
  case Op::Not:
    return A == 0;
  default:
    return fold(C.Computed->Kind, A, B);
  }
}

void Evaluation::set(Term Variable, int64_t Value) {
  std::priority_queue<unsigned, SmallVector<unsigned, 64>, std::greater<>>
      Stale;
  for (Stale.push(Slots.at(Variable)); !Stale.empty();) {
    Cell &Next = Cells[Stale.top()];
    Stale.pop();
    Next.IsStale = false;
    const int64_t New = Next.Computed == Variable ? Value : compute(Next);
    if (std::exchange(Next.Value, New) == New)
      continue;
    if (Next.IsRoot && New == 0)
      FalseRoots.insert(Next.Computed);
    else if (Next.IsRoot)
      FalseRoots.remove(Next.Computed);
    for (const unsigned User : Next.Users)
      if (!std::exchange(Cells[User].IsStale, true))
        Stale.push(User);
  }
}

int64_t evaluate(Term Root, const Assignment &Known) {
  return Evaluation(Root, Known)[Root];
}

} // namespace backend_tidy::flow
