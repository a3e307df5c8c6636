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

bool isReachedThrough(Term Place, Term Object) {
  while (Place && Place != Object)
    Place = parentOf(Place);
  return Place != nullptr;
}

Term bareValue(Term Value) {
  while (Value->is(Op::Convert) || Value->is(Op::Source))
    Value = (*Value)[0];
  return Value;
}

namespace {

/// A set of the terms of one context. It is much faster than hashing, and so a
/// thread keeps its memory for the next.
class Marks {
public:
  Marks() : Own(spare().empty() ? Table() : spare().pop_back_val()) {
    ++Own.Mark;
  }
  ~Marks() { spare().push_back(std::move(Own)); }

  bool insert(Term Part) {
    if (Part->Id >= Own.ById.size())
      Own.ById.resize(NextPowerOf2(Part->Id));
    return std::exchange(Own.ById[Part->Id], Own.Mark) != Own.Mark;
  }

private:
  struct Table {
    std::vector<uint64_t> ById;
    uint64_t Mark;
  };
  static SmallVector<Table, 0> &spare() {
    static thread_local SmallVector<Table, 0> Tables;
    return Tables;
  }

  Table Own;
};

} // namespace

void walk(ArrayRef<Term> Roots, function_ref<bool(Term)> Enter) {
  Marks Seen;
  SmallVector<Term, 32> Work(reverse(Roots));
  while (!Work.empty()) {
    Term T = Work.pop_back_val();
    if (T && Seen.insert(T) && Enter(T))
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

Term mapArms(Terms &T, Term Tree, function_ref<Term(Term)> Change) {
  SmallDenseMap<Term, Term> Done;
  return mapArms(T, Tree, Change, Done);
}

Term testedForZero(Term Test) {
  if (!Test->isComparison())
    return nullptr;
  const auto [A, B, C] = Test->Operands;
  if (!Test->is(Op::Equal) && B->isFalse()) // It asks for a negative number.
    return nullptr;
  for (const auto [Number, Bound] : {std::pair(A, B), std::pair(B, A)})
    // Only its type tells a number from a pointer.
    if (Bound->isConstant() && Bound->Value >= 0 &&
        Bound->Value <= (Test->is(Op::Equal) ? 0 : 1) &&
        (Number->Fits.Bits > 1 || Number->is(Op::Source)))
      return Number;
  return nullptr;
}

bool isSmall(Term Root, size_t Limit) {
  size_t Count = 0;
  if (Root->Size > Limit)
    walk(Root, [&](Term /*Part*/) { return ++Count <= Limit; });
  return Count <= Limit;
}

DenseMap<Term, SmallVector<Term, 2>> Layers::valuesByKey() const {
  DenseMap<Term, SmallVector<Term, 2>> Values;
  for (Term Update : Updates)
    Values[(*Update)[1]].push_back((*Update)[2]);
  return Values;
}

Layers layersOf(Term Aggregate, size_t Limit) {
  Layers Found;
  SetVector<Term> Parts;
  Parts.insert(Aggregate);
  for (; Found.Parts < std::min(Parts.size(), Limit); ++Found.Parts) {
    Term Part = Parts[Found.Parts];
    if (Part->is(Op::Update)) {
      Found.Updates.push_back(Part);
      Found.Keys.insert((*Part)[1]);
      Parts.insert((*Part)[0]);
    } else if (Part->is(Op::Choice)) {
      Parts.insert((*Part)[1]);
      Parts.insert((*Part)[2]);
    } else {
      Found.Bases.insert(Part);
    }
  }
  return Found;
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

SmallVector<Term> operandsIn(Term Value) {
  SmallSetVector<Term, 16> Parts;
  Parts.insert(Value);
  for (size_t Next = 0; Next < Parts.size(); ++Next)
    if (Term Part = Parts[Next]; Part->isComputed() && Part->Fits != BoolType)
      for (Term Operand : drop_begin(Part->Operands, Part->is(Op::Choice)))
        if (Operand)
          Parts.insert(Operand);
  return to_vector(make_filter_range(Parts, std::mem_fn(&Node::isVariable)));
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
