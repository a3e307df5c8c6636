#include "checks/symbolic/Term.h"

#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

using namespace llvm;

namespace backend_tidy::flow {

constexpr unsigned ParameterIndexBits = 16;

/// Never 0, which marks the table's own keys.
static unsigned hashOf(const Node &N) {
  constexpr uint64_t Mixer = 0x9E37'79B9'7F4A'7C15;
  uint64_t Hash =
      (static_cast<uint64_t>(N.Value) * Mixer) + static_cast<uint64_t>(N.Kind);
  for (Term Operand : N.Operands)
    Hash = (rotl(Hash, 23) ^ reinterpret_cast<uintptr_t>(Operand)) * Mixer;
  return (Hash >> 32) | (1U << 31);
}

bool Terms::EntryInfo::isEqual(Entry Left, Entry Right) {
  if (Left.Hash != Right.Hash || Left.Hash == 0)
    return Left.Made == Right.Made;
  const Node &L = *Left.Made;
  const Node &R = *Right.Made;
  return L.Kind == R.Kind && L.Value == R.Value && L.Operands == R.Operands &&
         L.Fits == R.Fits && L.Why == R.Why;
}

Terms::Terms()
    : False(constant(0)), True(constant(1)), Length(name(LengthKey)),
      ProductKey(name("(product)")) {}

Term Terms::make(Node Prototype) {
  Operations += 2;
  auto [Found, IsNew] = Unique.insert({&Prototype, hashOf(Prototype)});
  if (!IsNew)
    return Found->Made;
  Prototype.Id = Unique.size() - 1;
  Prototype.HasInput =
      Prototype.is(Op::Parameter) ||
      (Prototype.is(Op::Contents) && Prototype[0]->is(Op::Global)) ||
      any_of(Prototype.Operands, [](Term T) { return T && T->HasInput; });
  if (Prototype.is(Op::Choice))
    Prototype.Arms = std::min(Prototype[1]->Arms + Prototype[2]->Arms, 255);
  if (Prototype.is(Op::Choice))
    Prototype.Depth =
        std::min(std::max(Prototype[1]->Depth, Prototype[2]->Depth) + 1, 255);
  if (Prototype.is(Op::Update))
    Prototype.Depth = Prototype[0]->Depth;
  unsigned Written = 1;
  unsigned Size = 1;
  for (Term Operand : Prototype.Operands) {
    Written += Operand && Prototype.isComputed() ? Operand->Written : 0;
    Size += Operand ? Operand->Size : 0;
  }
  Prototype.Size = std::min<unsigned>(Size, UINT16_MAX);
  Prototype.Written = std::min<unsigned>(Written, UINT16_MAX);
  return Found->Made = new (Arena.Allocate<Node>()) Node(Prototype);
}

Term Terms::make(Op Kind, IntegerType Fits, Term A, Term B, Term C) {
  return make({.Kind = Kind, .Fits = Fits, .Operands = {A, B, C}});
}

Term Terms::constant(int64_t Value) {
  const auto Bits = static_cast<uint8_t>(
      Value < 0 ? 64 : std::max(bit_width(static_cast<uint64_t>(Value)), 1));
  return make(
      {.Kind = Op::Constant, .Fits = {Bits, Value < 0}, .Value = Value});
}

Term Terms::name(StringRef Text) {
  const auto [Entry, IsNew] = Names.try_emplace(Text);
  if (IsNew) {
    Entry->second =
        make({.Kind = Op::Name, .Value = static_cast<int64_t>(Texts.size())});
    Texts.push_back(Entry->first());
  }
  return Entry->second;
}

StringRef Terms::keyOf(Term Place) const {
  return Place->is(Op::Select) && (*Place)[1]->is(Op::Name) ? text((*Place)[1])
                                                            : "";
}

Term Terms::function(uint64_t Id) {
  return make({.Kind = Op::Function, .Value = static_cast<int64_t>(Id)});
}

Term Terms::object() { return make({.Kind = Op::Object, .Value = ++Serial}); }

Term Terms::global(StringRef Key) {
  return make({.Kind = Op::Global, .Value = name(Key)->Value});
}

Term Terms::parameter(unsigned Function, unsigned Index) {
  return make({.Kind = Op::Parameter,
               .Value = (int64_t{Function} << ParameterIndexBits) | Index});
}

unsigned Terms::parameterOwner(Term Parameter) {
  return Parameter->Value >> ParameterIndexBits;
}

unsigned Terms::parameterIndex(Term Parameter) {
  return Parameter->Value & ((1 << ParameterIndexBits) - 1);
}

Term Terms::chain(ArrayRef<Term> Values) {
  Term Chain = nullptr;
  for (Term Value : reverse(Values))
    Chain = make(Op::Pair, {}, Value, Chain);
  return Chain;
}

Term Terms::unknown(UnknownKind Why, ArrayRef<Term> Dependencies) {
  return make({.Kind = Op::Unknown,
               .Why = Why,
               .Value = ++Serial,
               .Operands = {chain(Dependencies)}});
}

Term Terms::widened(ArrayRef<Term> Inputs, ArrayRef<Term> Operands) {
  return make({.Kind = Op::Unknown,
               .Why = UnknownKind::Widened,
               .Value = ++Serial,
               .Operands = {chain(Inputs), nullptr, chain(Operands)}});
}

Term Terms::apply(StringRef Function, UnknownKind Why,
                  ArrayRef<Term> Arguments) {
  return make({.Kind = Op::Unknown,
               .Why = Why,
               .Operands = {chain(Arguments), name(Function)}});
}

StringRef Terms::appliedFunction(Term Unknown) const {
  return (*Unknown)[1] ? text((*Unknown)[1]) : "";
}

Term Terms::view(Term Value) { return make(Op::View, {}, Value); }

Term Terms::member(Term Address, Term Key) {
  return make(Op::Member, {}, Address, Key);
}

Term Terms::offset(Term Pointer, Term Distance) {
  if (Distance->isFalse())
    return Pointer;
  if (Pointer->is(Op::Offset))
    return offset((*Pointer)[0], binary(Op::Add, (*Pointer)[1], Distance));
  if (Pointer->is(Op::Member) && !(*Pointer)[1]->is(Op::Name))
    return member((*Pointer)[0], binary(Op::Add, (*Pointer)[1], Distance));
  if (Pointer->is(Op::Choice) && Pointer->Arms <= 8)
    return choice((*Pointer)[0], offset((*Pointer)[1], Distance),
                  offset((*Pointer)[2], Distance));
  return make(Op::Offset, {}, Pointer, Distance);
}

Term Terms::contents(Term Pointer) { return make(Op::Contents, {}, Pointer); }

Term Terms::select(Term Aggregate, Term Key) {
  while (Aggregate->is(Op::Update)) {
    ++Operations;
    Term Written = (*Aggregate)[1];
    if (Written == Key)
      return (*Aggregate)[2];
    if (!Written->is(Op::Name) && !Key->is(Op::Name) &&
        !(Written->isConstant() && Key->isConstant()))
      return choice(equal(Written, Key), (*Aggregate)[2],
                    select((*Aggregate)[0], Key));
    Aggregate = (*Aggregate)[0];
  }
  if (Aggregate->isFalse())
    return Aggregate;
  if (Aggregate->is(Op::Source))
    return source(select((*Aggregate)[0], Key));
  if (Aggregate->is(Op::Choice))
    return selectFromChoice(Aggregate, Key);
  return make(Op::Select, {}, Aggregate, Key);
}

Term Terms::selectFromChoice(Term Choice, Term Key) {
  if (Term Known = Selections.lookup({Choice, Key}))
    return Known;
  Operations += 8;
  if (Choice->Depth > budget::MaxSelectedDepth) {
    Term &Wide = Selections[{Choice, nullptr}];
    if (!Wide)
      Wide = widened({}, Choice);
    return select(Wide, Key);
  }
  Term Then = select((*Choice)[1], Key);
  Term Result = choice((*Choice)[0], Then, select((*Choice)[2], Key));
  Selections[{Choice, Key}] = Result;
  return Result;
}

Term Terms::update(Term Aggregate, Term Key, Term Value) {
  if (Aggregate->is(Op::Update) && (*Aggregate)[1] == Key)
    Aggregate = (*Aggregate)[0];
  return make(Op::Update, {}, Aggregate, Key, Value);
}

Term Terms::source(Term Value) {
  // An integer that the program computed keeps the standing of its operands.
  if (Value->Fits.Bits != 0 || Value->is(Op::Source))
    return Value;
  return make(Op::Source, {}, Value);
}

Term Terms::list(ArrayRef<Term> Elements) {
  Term List = unknown(UnknownKind::Derived);
  int64_t Count = 0;
  for (Term Element : Elements)
    List = update(List, constant(Count++), Element);
  return update(List, Length, constant(Count));
}

Term Terms::length(Term List) {
  return convert(source(select(List, Length)), SizeType);
}

Term Terms::product(Term List) {
  if (List->is(Op::Source))
    return source(product((*List)[0]));
  if (List->isPlace())
    return make(Op::Product, {}, List);
  if (List->is(Op::Update) && (*List)[1] == ProductKey)
    return (*List)[2];
  if (List->is(Op::Choice) && List->Arms <= 8) {
    Term Then = product((*List)[1]);
    return choice((*List)[0], Then, product((*List)[2]));
  }
  Term Count = length(List);
  if (Count->isConstant() && Count->Value <= budget::MaxWrittenProduct)
    return expandProduct(List);
  Term Expanded = expandProduct(List);
  return choice(less(constant(budget::MaxListElements), Count),
                unknown(UnknownKind::Derived), Expanded);
}

Term Terms::expandProduct(Term List) {
  Term Count = length(List);
  Term Result = True;
  const int64_t End =
      Count->isConstant() ? Count->Value : budget::MaxListElements;
  for (int64_t I = 0; I < End; ++I) {
    Term Element = convert(source(select(List, constant(I))), Int64Type);
    Result = binary(Op::Mul, Result,
                    choice(less(constant(I), Count), Element, True));
  }
  return Result;
}

Term Terms::rebuild(Term Original, std::array<Term, 3> Operands) {
  if (Operands == Original->Operands)
    return Original;
  Node Copy = *Original;
  Copy.Operands = Operands;
  return simplify(Copy);
}

Term Terms::simplify(const Node &Prototype) {
  const auto [A, B, C] = Prototype.Operands;
  switch (Prototype.Kind) {
  case Op::Offset:
    return offset(A, B);
  case Op::Select:
    return select(A, B);
  case Op::Product:
    return product(A);
  case Op::Source:
    return source(A);
  case Op::Choice:
    return choice(A, B, C);
  case Op::Convert:
    return convert(A, Prototype.Fits);
  case Op::Not:
    return negate(A);
  default:
    return Prototype.isBinary() ? binary(Prototype.Kind, A, B)
                                : make(Prototype);
  }
}

Term Terms::replace(Term Root, DenseMap<Term, Term> Replacements) {
  uint32_t Oldest = UINT32_MAX;
  for (Term Old : make_first_range(Replacements))
    Oldest = std::min(Oldest, Old->Id);
  return replaceFrom(Oldest, Root, Replacements);
}

Term Terms::replaceFrom(uint32_t Oldest, Term Root,
                        DenseMap<Term, Term> &Done) {
  // A term is younger than its operands.
  if (Root->Id < Oldest)
    return Root;
  if (Term Known = Done.lookup(Root))
    return Known;
  Operations += 2;
  std::array<Term, 3> Operands = Root->Operands;
  for (Term &Operand : Operands)
    if (Operand)
      Operand = replaceFrom(Oldest, Operand, Done);
  Term Result = rebuild(Root, Operands);
  Done[Root] = Result;
  return Result;
}

} // namespace backend_tidy::flow
