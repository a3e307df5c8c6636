// Models of std::variant, which is a value and the name of that value's type.
#include "checks/models/Models.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace backend_tidy::model {

constexpr StringLiteral Variant = "std::variant";
constexpr StringLiteral AlternativeKey = "(alternative)";

static Term alternativeOf(flow::Terms &T, const flow::Type &Ty) {
  return T.constant(static_cast<int64_t>(xxh3_64bits(Ty.Name) >> 1));
}

static Term holds(flow::Terms &T, Term Held, const flow::Type &Ty) {
  return T.equal(T.select(Held, AlternativeKey), alternativeOf(T, Ty));
}

static bool modelVisit(Invocation &I) {
  flow::Terms &T = I.T;
  Term Value = T.member(I.argument(1), T.name(key::Value));
  Term Result = T.unknown(UnknownKind::Derived);
  Term Alternative = I.value(1);
  for (const flow::Function *Overload : I.callbacks(0)) {
    Term Fits =
        holds(T, Alternative, Overload->Interface->Parameters.back().Type);
    Result =
        T.choice(Fits, I.callBack(*Overload, I.value(0), Value, Fits), Result);
  }
  return I.yieldReturned(Result);
}

bool modelVariant(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  if (I.Callee.Name == "std::visit")
    return I.size() == 2 && I.type(1).Name == Variant && I.hasCallback(0) &&
           modelVisit(I);
  if (I.type(0).Name != Variant)
    return false;
  Term Object = I.argument(0);
  if (I.Callee.IsConstructor || Name == "operator=") {
    if (I.size() != 2 || StringRef(I.type(1).Name).starts_with("std::in_place"))
      return false;
    const flow::Type &Given = I.type(1);
    Term Held = I.value(1);
    if (Given.Name != Variant)
      Held =
          T.update(T.update(T.False, AlternativeKey, alternativeOf(T, Given)),
                   key::Value, isContainer(Given) ? listIn(I, 1) : Held);
    I.store(Object, Held);
    return I.yieldObject(Object);
  }
  Term Value = T.member(Object, T.name(key::Value));
  if (Name == "get")
    return I.yieldObject(Value);
  if (Name == "get_if")
    return I.yield(
        T.choice(holds(T, I.load(Object), I.Callee.Result), Value, T.False));
  return false;
}

} // namespace backend_tidy::model
