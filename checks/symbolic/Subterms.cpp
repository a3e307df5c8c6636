#include "checks/symbolic/Subterms.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace backend_tidy::flow {

Term parentOf(Term Place) {
  const bool IsPart = Place->is(Op::Select) || Place->is(Op::Contents) ||
                      Place->is(Op::Product) || Place->is(Op::Offset) ||
                      Place->is(Op::Source);
  return IsPart ? (*Place)[0] : nullptr;
}

Term rootOf(Term Place) {
  while (Term Parent = parentOf(Place))
    Place = Parent;
  return Place;
}

Term bareValue(Term Value) {
  while (Value->is(Op::Convert) || Value->is(Op::Source))
    Value = (*Value)[0];
  return Value;
}

void walk(ArrayRef<Term> Roots, function_ref<bool(Term)> Enter) {
  SmallDenseSet<Term, 32> Seen;
  SmallVector<Term, 32> Work(reverse(Roots));
  while (!Work.empty()) {
    Term T = Work.pop_back_val();
    if (T && Seen.insert(T).second && Enter(T))
      for (Term Operand : reverse(T->Operands))
        if (Operand)
          Work.push_back(Operand);
  }
}

SmallVector<Term> conjunctsOf(Term Condition) {
  SmallVector<Term> Conjuncts;
  walk(Condition, [&](Term T) {
    if (!T->is(Op::And) && !T->isTrue())
      Conjuncts.push_back(T);
    return T->is(Op::And);
  });
  return Conjuncts;
}

SmallVector<Term> armsOf(Term Value) {
  SmallSetVector<Term, 8> Arms;
  Arms.insert(Value);
  for (size_t Next = 0; Next < Arms.size(); ++Next)
    if (Term Arm = Arms[Next]; Arm->is(Op::Choice))
      Arms.insert(std::next(Arm->Operands.begin()), Arm->Operands.end());
  return Arms.takeVector();
}

void forEachPart(ArrayRef<Term> Roots, function_ref<void(Term)> Visit) {
  walk(Roots, [&](Term Part) {
    Visit(Part);
    return Part->isComputed();
  });
}

SmallVector<Term> variablesIn(ArrayRef<Term> Roots) {
  SmallVector<Term> Variables;
  forEachPart(Roots, [&](Term Part) {
    if (Part->isVariable())
      Variables.push_back(Part);
  });
  return Variables;
}

SmallVector<Term> unreadIn(ArrayRef<Term> Roots) {
  SmallVector<Term> Unread = variablesIn(Roots);
  erase_if(Unread,
           [](Term Variable) { return !isUnread(rootOf(Variable)->Why); });
  return Unread;
}

bool hasPart(ArrayRef<Term> Roots, Term Wanted) {
  bool Found = false;
  walk(Roots, [&](Term Part) {
    Found |= Part == Wanted;
    // A term is younger than its operands.
    return !Found && Part->isComputed() && Part->Id > Wanted->Id;
  });
  return Found;
}

size_t countParts(ArrayRef<Term> Roots, size_t Limit) {
  size_t Count = 0;
  walk(Roots,
       [&](Term Part) { return ++Count <= Limit && Part->isComputed(); });
  return Count;
}

} // namespace backend_tidy::flow
