// Models of types that hold other values: pointers, optionals, tuples,
// functions.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::model {

bool isSmartPointer(const flow::Type &Ty) {
  return Ty.Kind == flow::Type::Record &&
         hasTrait(Ty.Name, Trait::SmartPointer);
}

bool modelSmartPointer(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  if (I.Callee.IsConstructor || Name == "reset" || Name == "operator=") {
    if (I.size() > 1 && I.type(1).Name == "std::weak_ptr")
      return false;
    I.store(I.argument(0), I.size() == 1 ? T.False : I.value(1));
    return I.yieldObject(I.argument(0));
  }
  Term Pointer = I.value(0);
  if (hasTrait(Name, Trait::GivesPointer))
    return I.yield(Pointer);
  if (Name == "operator*")
    return I.yieldObject(Pointer);
  if (Name == "operator bool" || Name == "defined")
    return I.yield(T.truth(Pointer));
  Term Compared =
      I.size() == 2 ? applyOperator(I, Pointer, I.value(1), false) : nullptr;
  return Compared && I.yield(Compared);
}

bool isOptional(const flow::Type &Ty) {
  return Ty.Kind == flow::Type::Record && hasTrait(Ty.Name, Trait::Optional);
}

Term optionalOf(flow::Terms &T, Term Held) {
  return T.update(T.update(T.False, key::Engaged, T.True), key::Value, Held);
}

static bool isNullopt(const flow::Type &Ty) {
  return hasTrait(Ty.Name, Trait::NoValue);
}

/// The optional that the arguments after the object describe, or null.
static Term optionalFromArguments(Invocation &I) {
  flow::Terms &T = I.T;
  if (I.size() == 1 && I.type(0).Name == "std::expected")
    return nullptr;
  // Its value is no literal 0, as the test that keeps it unread can be lost.
  if (I.size() == 1 || isNullopt(I.type(1)))
    return T.update(T.apply("(no value)", UnknownKind::Derived, {}),
                    key::Engaged, T.False);
  if (I.size() != 2)
    return nullptr;
  if (isOptional(I.type(1)))
    return I.value(1);
  const flow::Type &Given = I.type(1);
  Term Held = T.unknown(UnknownKind::Derived);
  if (I.Made.Constructed)
    Held = I.load(I.argument(1));
  else if (isContainer(Given))
    Held = listIn(I, 1);
  else if (Given.Name == I.type(0).Element || Given.Name == "c10::DeviceType" ||
           (Given.Kind == flow::Type::Integer &&
            !StringRef(I.type(0).Element).contains("::") &&
            !hasTrait(I.type(0).Element, Trait::Real)))
    Held = I.value(1);
  return optionalOf(T, Held);
}

bool modelOptional(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  if (I.Callee.IsConstructor || Name == "operator=" || Name == "reset" ||
      (Name == "emplace" && I.Made.Constructed)) {
    Term New = optionalFromArguments(I);
    if (!New)
      return false;
    I.store(I.argument(0), New);
    return I.yieldObject(Name == "emplace"
                             ? T.member(I.argument(0), T.name(key::Value))
                             : I.argument(0));
  }
  if (!I.type(0).IsReference)
    return false;
  Term Engaged = T.convert(T.select(I.value(0), key::Engaged), flow::BoolType);
  Term Held = T.member(I.argument(0), T.name(key::Value));
  if (Name == "has_value" || Name == "operator bool")
    return I.yield(Engaged);
  if (Name == "value_or")
    return I.yield(T.choice(Engaged, I.load(Held), I.value(1)));
  if (hasTrait(Name, Trait::GivesValue)) {
    I.assume(Engaged);
    return Name == "operator->" ? I.yield(Held) : I.yieldObject(Held);
  }
  if (I.size() != 2 || (Name != "operator==" && Name != "operator!="))
    return false;
  Term Same = T.negate(Engaged);
  if (const flow::Type &Other = I.type(1); Other.Kind == flow::Type::Integer)
    Same = T.both(Engaged,
                  T.equal(T.convert(I.load(Held), Other.Width), I.value(1)));
  else if (!isNullopt(Other))
    return false;
  return I.yield(Name == "operator==" ? Same : T.negate(Same));
}

Term keyInTuple(flow::Terms &T, const flow::Type &Tuple, int64_t Index) {
  if (Tuple.Name != "std::pair")
    return T.constant(Index);
  return T.name(Index == 0 ? "first" : "second");
}

/// What `std::tie` makes has the values of its objects, and a list of where
/// they are.
bool modelTie(Invocation &I) {
  constexpr StringLiteral TiedKey = "(tied)";
  flow::Terms &T = I.T;
  if (I.Callee.Name == "std::tie") {
    SmallVector<Term> Values;
    SmallVector<Term> Addresses;
    for (unsigned Index = 0; Index < I.size(); ++Index) {
      Values.push_back(I.value(Index));
      Addresses.push_back(I.argument(Index));
    }
    return I.yield(T.update(T.list(Values), TiedKey, T.list(Addresses)));
  }
  if (I.Callee.Name != "std::tuple::operator=")
    return false;
  Term Addresses = T.select(I.value(0), TiedKey);
  Term Count = T.length(Addresses);
  if (!Count->isTrue())
    return false;
  Term Given = I.value(1);
  for (int64_t Index = 0; Index < Count->Value; ++Index)
    I.store(T.select(Addresses, T.constant(Index)),
            T.select(Given, keyInTuple(T, I.type(1), Index)));
  return I.yieldObject(I.argument(0));
}

bool modelTuple(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.Name;
  if (Name == "std::get" && I.Callee.Index >= 0 &&
      I.type(0).Name != "std::variant")
    return I.yieldObject(
        T.member(I.argument(0), keyInTuple(T, I.type(0), I.Callee.Index)));
  if (!hasTrait(Name, Trait::MakesTuple))
    return false;
  const unsigned First = I.Callee.IsConstructor ? 1 : 0;
  const flow::Type &Built = First == 1 ? I.type(0) : I.Callee.Result;
  if (I.size() == First || I.type(First).Name == "std::piecewise_construct_t")
    return false;
  if (I.size() == 2 && I.type(First).Name == Built.Name)
    return I.yield(I.value(First));
  Term Tuple = T.unknown(UnknownKind::Derived);
  for (unsigned Index = First; Index < I.size(); ++Index)
    Tuple =
        T.update(Tuple, keyInTuple(T, Built, Index - First), I.value(Index));
  return I.yield(Tuple);
}

bool modelReferenceWrapper(Invocation &I) {
  if (hasTrait(I.Callee.Name, Trait::MakesReference))
    return I.type(0).IsReference && I.yield(I.argument(0));
  if (I.Callee.Class != "std::reference_wrapper")
    return false;
  if (I.Callee.IsConstructor)
    return I.yield(I.argument(1));
  return hasTrait(I.Callee.baseName(), Trait::GivesReferent) &&
         I.yieldObject(I.value(0));
}

bool modelFunctionWrapper(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  if (!hasTrait(I.Callee.Class, Trait::FunctionWrapper))
    return false;
  if (Name == "operator bool")
    return I.yield(T.truth(T.select(I.value(0), flow::TargetKey)));
  if (!I.Callee.IsConstructor && Name != "operator=")
    return false;
  Term Wrapped = T.False;
  if (I.size() > 1 && I.type(1).Kind == flow::Type::Record)
    Wrapped = I.value(1);
  else if (I.size() > 1)
    Wrapped =
        T.update(T.False, flow::TargetKey,
                 I.argument(1)->is(Op::Function) ? I.argument(1) : I.value(1));
  I.store(I.argument(0), Wrapped);
  return I.yieldObject(I.argument(0));
}

} // namespace backend_tidy::model
