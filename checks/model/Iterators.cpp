// Models of iterators, which are pointers into a list.
#include "checks/model/Models.h"

using namespace llvm;

namespace backend_tidy::model {

bool isIterator(const flow::Type &Ty) {
  const StringRef Name = Ty.Name;
  return Ty.Kind == flow::Type::Record &&
         (Name == "__gnu_cxx::__normal_iterator" ||
          Name == "std::__wrap_iter" ||
          (Name.starts_with("std::_") && Name.contains("_iterator")));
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

} // namespace backend_tidy::model
