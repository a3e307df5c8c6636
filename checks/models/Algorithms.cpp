// Models of the algorithms that compute sizes, test them or run a callback.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"
#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {
namespace {

/// The range in a call's first two arguments.
class Range {
public:
  explicit Range(Invocation &I)
      : I(I), T(I.T), First(I.value(0)),
        Count(T.binary(Op::Sub, I.value(1), First)),
        List(First->is(Op::Member) ? I.load((*First)[0]) : First) {}

  /// Calls \p Visit with the address of each of the first elements, and the
  /// condition that there is such an element.
  void forEach(function_ref<void(Term Address, Term Exists)> Visit) const {
    for (int64_t At = 0; At < budget::MaxListElements; ++At)
      if (Term Exists = T.less(T.constant(At), Count); !Exists->isFalse())
        Visit(T.offset(First, T.constant(At)), Exists);
  }

  [[nodiscard]] Term integerAt(Term Address) const {
    return T.convert(I.load(Address), flow::Int64Type);
  }

  /// \p Result, unless there are more elements than forEach() visits.
  [[nodiscard]] Term ifShort(Term Result) const {
    return T.choice(T.less(T.constant(budget::MaxListElements), Count),
                    unseen(), Result);
  }

  /// An answer that depends on the elements in a way that is not followed.
  [[nodiscard]] Term unseen() const {
    return T.unknown(UnknownKind::Opaque, List);
  }

  /// How many of the elements pass a test that is not followed.
  [[nodiscard]] Term someCount() const {
    return T.choice(T.truth(Count), unseen(), Count);
  }

  /// To find \p Wanted may be a test of it. To miss it is none.
  [[nodiscard]] Term search(Term Wanted) const {
    Term IsFound = T.truth(unseen());
    IsFound = T.both(IsFound,
                     T.truth(T.unknown(UnknownKind::Opaque, {List, Wanted})));
    return T.choice(IsFound, unseen(), I.value(1));
  }

  [[nodiscard]] Term wholeList() const {
    return First->is(Op::Member) && (*First)[1]->isFalse() &&
                   T.length(List) == Count
               ? List
               : nullptr;
  }

private:
  Invocation &I;
  flow::Terms &T;
  Term First;
  Term Count;
  Term List;
};

} // namespace

static bool modelAccumulate(Invocation &I, const Range &Elements) {
  flow::Terms &T = I.T;
  const StringRef Operation =
      I.size() > 3 ? StringRef(I.type(3).Name) : "std::plus";
  const bool Multiplies = Operation == "std::multiplies";
  if (I.Callee.Result.Kind != flow::Type::Integer ||
      (!Multiplies && Operation != "std::plus" && !I.hasCallback(3)))
    return false;
  Term Total = I.value(2);
  if (Term List = Elements.wholeList(); List && Multiplies)
    return I.yield(
        T.binary(Op::Mul, Total, T.convert(T.product(List), flow::Int64Type)));
  Elements.forEach([&](Term Address, Term Exists) {
    Term Next = I.hasCallback(3)
                    ? I.callBack(3, {I.allocate(Total), Address}, Exists)
                    : T.binary(Multiplies ? Op::Mul : Op::Add, Total,
                               Elements.integerAt(Address));
    Total = T.choice(Exists, Next, Total);
  });
  return I.yield(Elements.ifShort(Total));
}

static bool modelQuantifier(Invocation &I, const Range &Elements,
                            StringRef Name) {
  flow::Terms &T = I.T;
  Term Found = T.False;
  Elements.forEach([&](Term Address, Term Exists) {
    Term Holds = T.truth(I.callBack(2, Address, Exists));
    Found = T.either(
        Found, T.both(Exists, Name == "all_of" ? T.negate(Holds) : Holds));
  });
  Found = T.either(Found, T.truth(Elements.ifShort(T.False)));
  return I.yield(Name == "any_of" ? Found : T.negate(Found));
}

static bool modelForEach(Invocation &I, const Range &Elements) {
  Elements.forEach(
      [&](Term Address, Term Exists) { I.callBack(2, Address, Exists); });
  // What the callback does to later elements is not followed.
  I.assume(I.T.truth(Elements.ifShort(I.T.True)));
  return I.yield(I.value(2));
}

/// `c10::irange` is its bounds, and its iterator a number.
static bool modelIntegerRange(Invocation &I, StringRef Name) {
  flow::Terms &T = I.T;
  if (I.Callee.Name == "c10::irange") {
    Term Begin = I.size() == 1 ? T.False : I.value(0);
    Term End = I.value(I.size() - 1);
    return I.yield(T.update(T.update(T.False, "begin", Begin), "end", End));
  }
  if (I.Callee.Class == "c10::integer_range")
    return !I.Callee.IsConstructor && I.yield(T.select(I.value(0), Name));
  if (I.Callee.Class != "c10::detail::integer_iterator")
    return false;
  Term At = T.convert(I.value(0), flow::Int64Type);
  if (Name == "operator*")
    return I.yield(At);
  if (Name == "operator!=")
    return I.yield(T.less(At, T.convert(I.value(1), flow::Int64Type)));
  if (Name != "operator++" || I.size() != 1)
    return false;
  I.store(I.argument(0), T.binary(Op::Add, At, T.True));
  return I.yieldObject(I.argument(0));
}

/// What `std::bind` makes has the callable, a list of the bound values, and a
/// list of the placeholders' numbers.
constexpr StringLiteral CallableKey = "(callable)";
constexpr StringLiteral PlaceholdersKey = "(placeholders)";

static Term boundCall(Invocation &I, ArrayRef<Term> Addresses) {
  flow::Terms &T = I.T;
  SmallVector<Term> Values;
  SmallVector<Term> Numbers;
  for (const auto [Index, Address] : enumerate(Addresses)) {
    const flow::Type &Ty = I.type(Index + 1);
    Values.push_back(I.load(Address));
    Numbers.push_back(
        T.constant(Ty.Name == "std::_Placeholder" ? Ty.Extent : 0));
  }
  return T.update(T.update(T.list(Values), PlaceholdersKey, T.list(Numbers)),
                  CallableKey, I.value(0));
}

static bool modelBoundCall(Invocation &I) {
  flow::Terms &T = I.T;
  Term Bound = I.value(0);
  Term Numbers = T.select(Bound, PlaceholdersKey);
  if (!T.length(Numbers)->isConstant())
    return false;
  SmallVector<Term> Addresses;
  for (int64_t Index = 0; Index < T.length(Numbers)->Value; ++Index) {
    const int64_t Number = T.select(Numbers, T.constant(Index))->Value;
    Addresses.push_back(Number > 0 && Number < I.size()
                            ? I.argument(Number)
                            : T.member(I.argument(0), T.constant(Index)));
  }
  return I.yieldReturned(I.callBack(*I.callbacks(0).front(),
                                    T.select(Bound, CallableKey), Addresses,
                                    T.True));
}

static bool modelApply(Invocation &I) {
  flow::Terms &T = I.T;
  SmallVector<Term> Addresses;
  const int64_t Count =
      std::ssize(I.callbacks(0).front()->Interface->Parameters);
  for (int64_t Index = 0; Index < Count; ++Index)
    Addresses.push_back(
        T.member(I.argument(1), keyInTuple(T, I.type(1), Index)));
  return I.yieldReturned(I.callBack(0, Addresses, T.True));
}

/// A thread or a bound call is also taken to run at once, which keeps the
/// guards before it.
static bool modelInvoke(Invocation &I) {
  if (I.Callee.Name == "std::_Bind::operator()")
    return I.hasCallback(0) && modelBoundCall(I);
  if (I.Callee.Name == "std::apply")
    return I.hasCallback(0) && modelApply(I);
  const unsigned Index = I.Callee.HasObject || I.type(0).Name == "std::launch";
  if (!hasTrait(I.Callee.Name, Trait::Invokes) || !I.hasCallback(Index))
    return false;
  SmallVector<Term> Addresses;
  for (unsigned At = Index + 1; At < I.size(); ++At)
    if (I.type(At).Name == "std::_Placeholder")
      Addresses.push_back(I.allocate(I.T.unknown(UnknownKind::Derived)));
    else
      Addresses.push_back(I.type(At).Name == "std::reference_wrapper"
                              ? I.value(At)
                              : I.argument(At));
  Term Bound = I.Callee.Name == "std::bind" ? boundCall(I, Addresses)
                                            : I.T.unknown(UnknownKind::Derived);
  Term Result = I.callBack(Index, Addresses, I.T.True);
  return I.Callee.Name == "std::invoke" ? I.yieldReturned(Result)
                                        : I.yield(Bound);
}

/// The body gets all of the range at once, as with one thread, and does not run
/// for an empty one.
static bool modelParallelFor(Invocation &I) {
  constexpr unsigned Body = 3;
  if (!hasTrait(I.Callee.Name, Trait::SplitsRange) || I.size() <= Body ||
      !I.hasCallback(Body))
    return false;
  I.callBack(Body, {I.allocate(I.value(0)), I.allocate(I.value(1))},
             I.T.less(I.value(0), I.value(1)));
  return I.yield(I.T.False);
}

bool modelAlgorithm(Invocation &I) {
  const StringRef Name = I.Callee.baseName();
  if (modelIntegerRange(I, Name) || modelInvoke(I) || modelParallelFor(I))
    return true;
  if (I.Callee.HasObject || !StringRef(I.Callee.Name).contains("::"))
    return false;
  if (I.size() < 2 || I.type(0).Name != I.type(1).Name ||
      (I.type(0).Kind != flow::Type::Pointer && !isIterator(I.type(0))))
    return false;
  const Range Elements(I);
  if (Name == "multiply_integers" && Elements.wholeList())
    return I.yield(I.T.product(Elements.wholeList()));
  if (hasTrait(Name, Trait::Accumulates) && I.size() > 2)
    return modelAccumulate(I, Elements);
  if (hasTrait(Name, Trait::Quantifies) && I.hasCallback(2))
    return modelQuantifier(I, Elements, Name);
  if (Name == "for_each" && I.hasCallback(2))
    return modelForEach(I, Elements);
  if (hasTrait(Name, Trait::Finds) && I.size() > 2)
    return I.yield(Elements.search(I.value(2)));
  if (hasTrait(Name, Trait::CountsElements))
    return I.yield(Elements.someCount());
  if (hasTrait(Name, Trait::Quantifies) || hasTrait(Name, Trait::TestsElements))
    return I.yield(Elements.unseen());
  return false;
}

} // namespace backend_tidy::model
