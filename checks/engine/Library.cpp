#include "checks/engine/Library.h"

#include "checks/engine/SymbolicExecutor.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

Invocation::Invocation(SymbolicExecutor &M, const Function &Caller,
                       const Call &Made, ArrayRef<Term> Arguments)
    : T(M.T), Made(Made), Callee(*Made.Callee), M(M), Caller(Caller),
      Arguments(Arguments) {}

const Type &Invocation::type(unsigned Index) const {
  static const Type Variadic;
  return Index < Callee.Parameters.size() ? Callee.Parameters[Index].Type
                                          : Variadic;
}

Term Invocation::value(unsigned Index) const {
  const Type &Ty = type(Index);
  if (!Ty.IsReference)
    return Arguments[Index];
  Term Value = load(Arguments[Index]);
  return Ty.Kind == Type::Integer ? T.convert(Value, Ty.Width) : Value;
}

Term Invocation::load(Term Address) const {
  return M.Now.Objects.load(Address);
}

void Invocation::store(Term Address, Term Value) {
  M.Now.Objects.store(Address, Value);
}

Term Invocation::allocate(Term Value) {
  Term Object = T.object();
  store(Object, Value);
  return Object;
}

Term Invocation::condition() const { return M.Now.Taken->All; }

void Invocation::assume(Term Condition) { M.assume(Condition); }

SmallVector<const Function *, 1> Invocation::callbacks(unsigned Index) const {
  SmallVector<const Function *, 1> Found;
  for (const Callback &Handed : Made.Callbacks)
    if (Handed.Argument == Index)
      if (const Function *F = M.Ctx.Code.resolve(Handed.Id, Caller))
        Found.push_back(F);
  return Found;
}

Term Invocation::callBack(const Function &Target, Term Callable,
                          ArrayRef<Term> Addresses, Term Condition) {
  HasCalledBack = true;
  ArrayRef<Parameter> Declared = Target.Interface->Parameters;
  SmallVector<Term> Passed;
  if (Target.Interface->HasObject) {
    Passed.push_back(allocate(Callable));
    Declared = Declared.drop_front();
  }
  for (const auto &[P, Address] : zip(Declared, Addresses))
    Passed.push_back(P.Type.IsReference ? Address : load(Address));
  return M.where(Condition, T.False,
                 [&] { return M.enter(Target, Made, Passed); });
}

void Invocation::noteRead(Term Size) {
  if (Size->is(Op::Convert))
    Size = (*Size)[0];
  if (Size->is(Op::Source))
    M.Out.Reads.push_back({Size, &Made.Where});
}

bool Invocation::yield(Term Value) {
  if (Callee.Result.Kind == Type::Integer)
    noteRead(Value);
  if (Callee.IsConstructor)
    store(Arguments[0], Value);
  else
    Result = Callee.Result.IsReference ? allocate(Value) : Value;
  return true;
}

bool Invocation::yieldObject(Term Address) {
  if (!Callee.Result.IsReference)
    return yield(load(Address));
  Result = Address;
  return true;
}

bool Invocation::yieldUnknown(UnknownKind Why, bool MayStop) {
  Result = M.callUnknown(Callee, Arguments, Why, MayStop);
  return true;
}

} // namespace backend_tidy::flow
