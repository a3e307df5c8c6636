#include "checks/symbolic/Memory.h"

#include "checks/symbolic/Subterms.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

/// \p Tree with each arm passed through \p Change; shared parts stay shared.
static Term mapArms(Terms &T, Term Tree, function_ref<Term(Term)> Change,
                    SmallDenseMap<Term, Term> &Done) {
  if (Term Known = Done.lookup(Tree))
    return Known;
  Term Result = nullptr;
  if (Tree->is(Op::Choice)) {
    Term Then = mapArms(T, (*Tree)[1], Change, Done);
    Result = T.choice((*Tree)[0], Then, mapArms(T, (*Tree)[2], Change, Done));
  } else {
    Result = Change(Tree);
  }
  return Done[Tree] = Result;
}

static Term mapArms(Terms &T, Term Tree, function_ref<Term(Term)> Change) {
  SmallDenseMap<Term, Term> Done;
  return mapArms(T, Tree, Change, Done);
}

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
      store(Target, T->choice(IsTaken, Value, load(Target)));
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
            assign(Slot, T->choice(Condition, Own ? Own : Initial,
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
