// Models of iterators, which are pointers into a list.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"

using namespace llvm;

namespace backend_tidy::model {

bool isIterator(const flow::Type &Ty) {
  return Ty.Kind == flow::Type::Record && hasTrait(Ty.Name, Trait::Iterator);
}

bool modelIterator(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  if (I.Callee.IsConstructor)
    return I.size() == 2 && I.yield(I.value(1));
  Term At = I.value(0);
  if (Name == "operator*")
    return I.yieldObject(At);
  if (Name == "operator->")
    return I.yield(At);
  if (Name == "operator++" || Name == "operator--") {
    I.store(I.argument(0),
            T.offset(At, T.constant(Name == "operator++" ? 1 : -1)));
    return I.size() == 1 ? I.yieldObject(I.argument(0)) : I.yield(At);
  }
  if (I.size() != 2)
    return false;
  if (Name == "distance")
    return I.yield(T.binary(Op::Sub, I.value(1), At));
  if (isIterator(I.type(1))) {
    Term Result = applyOperator(I, At, I.value(1), /*IsSigned=*/true);
    return Result && I.yield(Result);
  }
  if (Name == "operator[]")
    return I.yieldObject(T.offset(At, I.value(1)));
  if (Name == "operator+" || Name == "next")
    return I.yield(T.offset(At, I.value(1)));
  if (Name == "operator-" || Name == "prev")
    return I.yield(T.offset(At, T.binary(Op::Sub, T.False, I.value(1))));
  return false;
}

/// It is its base, which lies one past the element that it stands for.
bool modelReverseIterator(Invocation &I) {
  flow::Terms &T = I.T;
  const StringRef Name = I.Callee.baseName();
  if (I.type(0).Name != "std::reverse_iterator")
    return false;
  if (I.Callee.IsConstructor)
    return I.size() == 2 && I.yield(I.value(1));
  Term Base = I.value(0);
  Term Element = T.offset(Base, T.constant(-1));
  if (Name == "base")
    return I.yield(Base);
  if (Name == "operator*")
    return I.yieldObject(Element);
  if (Name == "operator->")
    return I.yield(Element);
  if (Name == "operator++") {
    I.store(I.argument(0), Element);
    return I.size() == 1 ? I.yieldObject(I.argument(0)) : I.yield(Base);
  }
  Term Result = I.size() == 2 && I.type(1).Name == I.type(0).Name
                    ? applyOperator(I, I.value(1), Base, /*IsSigned=*/true)
                    : nullptr;
  return Result && I.yield(Result);
}

} // namespace backend_tidy::model
