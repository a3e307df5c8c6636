#include "checks/symbolic/Memory.h"

#include "checks/symbolic/Subterms.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

/// Each arm of \p Tree, and when it is the one that is taken.
static MapVector<Term, Term> conditionsOfArms(Terms &T, Term Tree) {
  SmallVector<Term> Choices = armsOf(Tree);
  erase_if(Choices, [](Term Part) { return !Part->is(Op::Choice); });
  // A term is younger than its operands, so this puts it before them.
  std::ranges::sort(Choices, std::greater(), &Node::Id);
  MapVector<Term, Term> Reached;
  Reached[Tree] = T.True;
  for (Term Choice : Choices) {
    const auto [If, Then, Else] = Choice->Operands;
    for (const auto [Arm, Test] :
         {std::pair(Then, If), std::pair(Else, T.negate(If))}) {
      Term ThisWay = T.both(Reached[Choice], Test);
      Term &AnyWay = Reached.try_emplace(Arm, T.False).first->second;
      AnyWay = T.either(AnyWay, ThisWay);
    }
  }
  Reached.remove_if([](auto &Entry) { return Entry.first->is(Op::Choice); });
  return Reached;
}

/// A choice of \p Then and \p Else that is made field by field where both come
/// from one object. Reading any other field then passes no choice.
static Term chooseFields(Terms &T, Term Condition, Term Then, Term Else) {
  SmallSetVector<Term, 8> Keys;
  Term Common = Then;
  // A term is younger than its operands.
  for (Term Other = Else; Common != Other;) {
    Term &Younger = Common->Id > Other->Id ? Common : Other;
    if (!Younger->is(Op::Update) || !(*Younger)[1]->is(Op::Name))
      return T.choice(Condition, Then, Else);
    Keys.insert((*Younger)[1]);
    Younger = (*Younger)[0];
  }
  for (Term Key : reverse(Keys)) {
    Term Own = T.select(Then, Key);
    Common = T.update(Common, Key,
                      chooseFields(T, Condition, Own, T.select(Else, Key)));
  }
  return Common;
}

// A slot's digits, least significant first, are its path from the root.
Term Memory::find(unsigned Slot) const {
  const Branch *At = Root.get();
  for (; At && Slot != 0; Slot /= FanOut)
    At = At->Children[Slot % FanOut].get();
  return At ? At->Value : nullptr;
}

void Memory::assign(unsigned Slot, Term Value) {
  for (IntrusiveRefCntPtr<Branch> *At = &Root;; Slot /= FanOut) {
    if (!*At)
      *At = makeIntrusiveRefCnt<Branch>();
    else if (At->useCount() > 1)
      *At = makeIntrusiveRefCnt<Branch>(**At);
    if (Slot == 0) {
      (*At)->Value = Value;
      return;
    }
    At = &(*At)->Children[Slot % FanOut];
  }
}

void Memory::compare(const Branch *Left, const Branch *Right, unsigned Slot,
                     unsigned Scale, Visitor Differs) {
  if (Left == Right)
    return;
  Term LeftValue = Left ? Left->Value : nullptr;
  Term RightValue = Right ? Right->Value : nullptr;
  if (LeftValue != RightValue)
    Differs(Slot, LeftValue, RightValue);
  for (unsigned I = 0; I < FanOut; ++I)
    compare(Left ? Left->Children[I].get() : nullptr,
            Right ? Right->Children[I].get() : nullptr, Slot + (I * Scale),
            Scale * FanOut, Differs);
}

Term Memory::load(Term Address) const {
  if (Address->is(Op::View))
    return (*Address)[0];
  if (Address->is(Op::Member))
    return T->select(load((*Address)[0]), (*Address)[1]);
  if (Address->is(Op::Choice))
    return mapArms(*T, Address, [&](Term Target) { return load(Target); });
  const auto Slot = Table->Slots.find(Address);
  Term Stored = Slot == Table->Slots.end() ? nullptr : find(Slot->second);
  return Stored ? Stored : T->contents(Address);
}

void Memory::store(Term Address, Term Value) {
  if (Address->is(Op::Member)) {
    store((*Address)[0], T->update(load((*Address)[0]), (*Address)[1], Value));
  } else if (Address->is(Op::Choice)) {
    for (const auto &[Target, IsTaken] : conditionsOfArms(*T, Address))
      store(Target, chooseFields(*T, IsTaken, Value, load(Target)));
  } else if (Address->is(Op::Offset) && (*Address)[0]->is(Op::Member)) {
    // `(&x)[i]` is some field beside x.
    store((*(*Address)[0])[0], T->unknown(UnknownKind::Derived));
  } else if (!Address->isConstant() && !Address->is(Op::View)) {
    const auto [Slot, IsNew] =
        Table->Slots.try_emplace(Address, Table->Objects.size());
    if (IsNew)
      Table->Objects.push_back(Address);
    assign(Slot->second, Value);
  }
}

void Memory::merge(Term Condition, const Memory &Other) {
  const IntrusiveRefCntPtr<Branch> Before = Root;
  compare(Before.get(), Other.Root.get(), 0, 1,
          [&](unsigned Slot, Term Own, Term Theirs) {
            Term Object = Table->Objects[Slot];
            // An object that only one side created is not read on the other.
            if (Object->is(Op::Object) && (!Own || !Theirs)) {
              if (Theirs)
                assign(Slot, Theirs);
              return;
            }
            Term Initial = Own && Theirs ? nullptr : T->contents(Object);
            assign(Slot, chooseFields(*T, Condition, Own ? Own : Initial,
                                      Theirs ? Theirs : Initial));
          });
}

std::vector<Term> Memory::changedSince(const Memory &Earlier) const {
  std::vector<Term> Changed;
  compare(Earlier.Root.get(), Root.get(), 0, 1,
          [&](unsigned Slot, Term Before, Term /*After*/) {
            if (Before || !Table->Objects[Slot]->is(Op::Object))
              Changed.push_back(Table->Objects[Slot]);
          });
  return Changed;
}

} // namespace backend_tidy::flow
