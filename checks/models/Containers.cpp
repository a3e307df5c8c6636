// Models of containers, and of views of them.
#include "checks/models/Models.h"
#include "checks/models/Registry.h"
#include "checks/models/Traits.h"
#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

static bool isSequence(const flow::Type &Ty) {
  return hasTrait(Ty.Name, Trait::Sequence);
}

static bool isText(const flow::Type &Ty) {
  return hasTrait(Ty.Name, Trait::Text);
}

static bool isImmutable(const flow::Type &Ty) {
  return hasTrait(Ty.Name, Trait::Immutable);
}

static bool holdsIntegers(const flow::Type &Ty) {
  const StringRef Last =
      StringRef(Ty.Element).drop_front(Ty.Element.rfind(' ') + 1);
  return hasTrait(Last, Trait::Integer);
}

/// An IntArrayRef is a shape, whose elements may be zero.
static bool isShape(const flow::Type &Ty) {
  return StringRef(Ty.Name).ends_with("ArrayRef") &&
         hasTrait(Ty.Element, Trait::Extent);
}

bool isContainer(const flow::Type &Ty) {
  if (Ty.Kind == flow::Type::Other)
    return Ty.Extent >= 0;
  return Ty.Kind == flow::Type::Record &&
         (isSequence(Ty) || isText(Ty) || hasTrait(Ty.Name, Trait::Keyed));
}

Term listIn(const Invocation &I, unsigned Index) {
  const flow::Type &Ty = I.type(Index);
  Term List = I.value(Index);
  if (Ty.Name == "std::array" || Ty.Kind == flow::Type::Other)
    return I.T.update(List, I.T.Length, I.T.constant(Ty.Extent));
  return isShape(Ty) ? I.T.source(List) : List;
}

static Term withLength(flow::Terms &T, Term List, Term Length) {
  return T.update(List, T.Length, Length);
}

static Term unknownList(flow::Terms &T, Term Length) {
  return withLength(T, T.unknown(UnknownKind::Derived), Length);
}

/// What lies past its end is unknown. Were it zero, each read of an element
/// would take the solver to rule that out.
static Term emptyList(Invocation &I) {
  return isSequence(I.type(0))
             ? withLength(I.T,
                          I.T.apply("(past the end)", UnknownKind::Derived, {}),
                          I.T.False)
             : I.T.False;
}

/// A list of the \p Count elements from \p First on.
static Term copyRange(Invocation &I, Term First, Term Count) {
  flow::Terms &T = I.T;
  if (First->is(Op::Member) && (*First)[1]->isFalse()) {
    Term Whole = I.load((*First)[0]);
    return T.length(Whole) == Count ? Whole : withLength(T, Whole, Count);
  }
  Term List = T.unknown(UnknownKind::Derived);
  for (int64_t At = 0; At < budget::MaxListElements; ++At)
    List =
        T.update(List, T.constant(At), I.load(T.offset(First, T.constant(At))));
  return withLength(T, List, Count);
}

static bool isPosition(const flow::Type &Ty) {
  return Ty.Kind == flow::Type::Pointer || isIterator(Ty);
}

/// The list that the arguments from \p First describe, or null.
static Term listFromArguments(Invocation &I, unsigned First) {
  flow::Terms &T = I.T;
  unsigned End = I.size();
  if (End > First && I.type(End - 1).Name == "std::allocator")
    --End;
  if (End == First)
    return emptyList(I);
  const flow::Type &Ty = I.type(First);
  const bool IsView = isImmutable(I.type(0));
  if (End == First + 1 && isContainer(Ty) &&
      (!IsView || Ty.Name != I.type(0).Element))
    return listIn(I, First);
  if (End == First + 1 && IsView)
    return StringRef(Ty.Name).ends_with("nullptr_t") ? T.False
                                                     : T.list(I.value(First));
  if (End == First + 2 && IsView && isPosition(I.type(First + 1)) &&
      Ty.Kind == flow::Type::Integer)
    return copyRange(I, I.value(First + 1), I.value(First));
  if (End == First + 2 && isPosition(Ty))
    return copyRange(I, I.value(First),
                     isPosition(I.type(First + 1))
                         ? T.binary(Op::Sub, I.value(First + 1), I.value(First))
                         : I.value(First + 1));
  if (Ty.Kind != flow::Type::Integer || End > First + 2)
    return nullptr;
  // Of a new Vulkan structure's zeros, only this one is a fault by itself.
  if (End == First + 1 && tagOf(I.type(0).Element))
    return T.update(
        unknownList(T, I.value(First)), T.False,
        T.update(T.unknown(UnknownKind::Derived), "sType", T.False));
  if (End == First + 1)
    return holdsIntegers(I.type(0)) ? withLength(T, T.False, I.value(First))
                                    : unknownList(T, I.value(First));
  const SmallVector<Term> Copies(budget::MaxListElements, I.value(First + 1));
  return withLength(T, T.list(Copies), I.value(First));
}

static bool modelQuery(Invocation &I, StringRef Name) {
  flow::Terms &T = I.T;
  Term List = listIn(I, 0);
  Term Length = T.length(List);
  Term Object = isImmutable(I.type(0)) ? T.view(List) : I.argument(0);
  if (hasTrait(Name, Trait::GivesLength))
    return I.yield(Length);
  if (Name == "empty")
    return I.yield(T.equal(Length, T.False));
  if (hasTrait(Name, Trait::GivesBegin))
    return I.yield(T.member(Object, T.False));
  if (hasTrait(Name, Trait::GivesEnd))
    return I.yield(T.member(Object, Length));
  if (hasTrait(Name, Trait::GivesList))
    return I.yield(List);
  if (Name == "multiply_integers")
    return I.yield(T.convert(T.product(List), flow::Int64Type));
  if (Name == "size_bytes" ||
      (Name.starts_with("as_") && Name.ends_with("bytes"))) {
    Term Bytes =
        T.binary(Op::Mul, Length,
                 T.convert(T.apply(I.type(0).Element, UnknownKind::Derived, {}),
                           {16, false}));
    return I.yield(Name == "size_bytes" ? Bytes : unknownList(T, Bytes));
  }
  if (!isSequence(I.type(0)) || I.type(0).Element == "bool")
    return false;
  if (hasTrait(Name, Trait::GivesFew) && I.size() == 2) {
    I.assume(T.negate(T.less(Length, I.value(1))));
    return I.yield(unknownList(T, I.value(1)));
  }
  if (hasTrait(Name, Trait::GivesSlice) && I.size() > 1) {
    // A span's count is all ones by default.
    Term Count = I.size() == 3 && I.value(2) != T.constant(-1)
                     ? I.value(2)
                     : T.binary(Op::Sub, Length, I.value(1));
    I.assume(T.negate(T.less(Length, I.value(1))));
    return I.yield(copyRange(I, T.member(Object, I.value(1)), Count));
  }

  Term Index = nullptr;
  if (Name == "operator[]" || Name == "at")
    Index = I.value(1);
  else if (Name == "front")
    Index = T.False;
  else if (hasTrait(Name, Trait::GivesLast))
    Index = T.binary(Op::Add, Length, T.constant(-1));
  else
    return false;
  // `&v[0]` is written for empty vectors too.
  if (!I.Made.IsAddressOnly)
    I.assume(T.binary(Op::ULess, Index, Length));
  if (isShape(I.type(0)))
    return I.yield(T.select(List, Index));
  return I.yieldObject(T.member(Object, Index));
}

static bool modelComparison(Invocation &I, StringRef Name) {
  if (!hasTrait(Name, Trait::Compares))
    return false;
  if (I.size() != 2 || !isContainer(I.type(1)) || !holdsIntegers(I.type(0)))
    return I.yieldUnknown(UnknownKind::Opaque);
  flow::Terms &T = I.T;
  Term Left = listIn(I, 0);
  Term Right = listIn(I, 1);
  Term Length = T.length(Left);
  Term Same = T.equal(Length, T.length(Right));
  Same = T.both(Same, T.less(Length, T.constant(budget::MaxListElements + 1)));
  for (int64_t At = 0; At < budget::MaxListElements; ++At) {
    const auto Element = [&](Term List) {
      return T.convert(T.select(List, T.constant(At)), flow::Int64Type);
    };
    Term LeftElement = Element(Left);
    Term Equal = T.equal(LeftElement, Element(Right));
    Same = T.both(Same, T.implies(T.less(T.constant(At), Length), Equal));
  }
  return I.yield(Name == "operator!=" ? T.negate(Same) : Same);
}

static bool modelChange(Invocation &I, StringRef Name) {
  flow::Terms &T = I.T;
  Term Object = I.argument(0);
  Term List = I.value(0);
  Term Length = T.length(List);
  const auto Become = [&](Term New) {
    I.store(Object, New);
    return I.yieldObject(Object);
  };
  if (hasTrait(Name, Trait::SetsCapacity))
    return true;
  if (Name == "swap" && I.size() == 2 && I.type(0).Name != "std::array") {
    I.store(Object, I.value(1));
    I.store(I.argument(1), List);
    return true;
  }
  if (Name == "clear")
    return Become(emptyList(I));
  if (Name == "resize")
    return Become(Length->isFalse() && isSequence(I.type(0))
                      ? listFromArguments(I, 1)
                      : unknownList(T, I.value(1)));
  if (Name == "pop_front" ||
      (Name == "pop" && I.type(0).Name == "std::queue")) {
    I.assume(T.truth(Length));
    return Become(copyRange(I, T.member(Object, T.True),
                            T.binary(Op::Add, Length, T.constant(-1))));
  }
  if (Name == "pop_back" || Name == "pop") {
    I.assume(T.truth(Length));
    return Become(
        withLength(T, List, T.binary(Op::Add, Length, T.constant(-1))));
  }
  if (hasTrait(Name, Trait::Appends) ||
      (Name == "emplace" && hasTrait(I.type(0).Name, Trait::Adaptor))) {
    Term Element = T.unknown(UnknownKind::Derived);
    if (I.Made.Constructed)
      Element = I.load(I.argument(1));
    else if (Name.starts_with("push"))
      Element = I.value(1);
    I.store(Object, withLength(T, T.update(List, Length, Element),
                               T.binary(Op::Add, Length, T.True)));
    return I.yieldObject(T.member(Object, Length));
  }
  if (!isSequence(I.type(0)))
    return false;
  if (Name == "insert" && I.size() > 2) {
    const bool AddsOne =
        I.size() == 3 && I.type(2).Name != "std::initializer_list";
    Term Added = AddsOne ? T.list(I.value(2)) : listFromArguments(I, 2);
    if (!Added)
      return false;
    I.store(Object,
            Length->isFalse()
                ? Added
                : unknownList(T, T.binary(Op::Add, Length, T.length(Added))));
    return I.yield(I.value(1));
  }
  Term Assigned = Name == "assign" || Name == "operator="
                      ? listFromArguments(I, 1)
                      : nullptr;
  return Assigned && Become(Assigned);
}

bool modelContainer(Invocation &I) {
  const StringRef Name = I.Callee.baseName();
  if (!I.Callee.IsConstructor)
    return modelQuery(I, Name) || modelComparison(I, Name) ||
           (I.Callee.HasObject &&
            (modelChange(I, Name) ||
             (hasTrait(I.type(0).Name, Trait::Keyed) && modelMap(I))));
  Term List = isSequence(I.type(0)) || I.size() == 1 ? listFromArguments(I, 1)
                                                     : nullptr;
  if (!List)
    return false;
  // Writes through a span are not followed back to its source.
  if (I.type(0).Name == "std::span" && I.size() == 2 && I.type(1).IsMutable)
    I.store(I.argument(1),
            unknownList(I.T, I.T.select(I.value(1), I.T.Length)));
  return I.yield(List);
}

} // namespace backend_tidy::model
