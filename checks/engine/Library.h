// How the engine learns what calls mean without reading their bodies.
#pragma once

#include "checks/ir/Function.h"
#include "checks/symbolic/Term.h"

#include <functional>

namespace backend_tidy::flow {

class SymbolicExecutor;

/// One execution of a call, as a model of the callee sees it.
class Invocation {
public:
  Invocation(SymbolicExecutor &M, const Function &Caller, const Call &Made,
             llvm::ArrayRef<Term> Arguments);

  Terms &T;
  const Call &Made;
  const Signature &Callee;

  [[nodiscard]] unsigned size() const { return Arguments.size(); }
  [[nodiscard]] const Type &type(unsigned Index) const;
  /// As passed: the address, for a reference or a method's object.
  [[nodiscard]] Term argument(unsigned Index) const { return Arguments[Index]; }
  /// The value, read through the reference if there is one.
  [[nodiscard]] Term value(unsigned Index) const;

  [[nodiscard]] Term load(Term Address) const;
  void store(Term Address, Term Value);
  [[nodiscard]] Term allocate(Term Value);
  /// When the call is made, within its function.
  [[nodiscard]] Term condition() const;
  /// Ends the paths on which \p Condition is false.
  void assume(Term Condition);

  /// Remembers this call as where \p Size was read, if that is a source.
  void noteRead(Term Size);

  /// What argument \p Index may run: several, for a class with overloads.
  [[nodiscard]] llvm::SmallVector<const Function *, 1>
  callbacks(unsigned Index) const;
  [[nodiscard]] bool hasCallback(unsigned Index) const {
    return !callbacks(Index).empty();
  }
  /// Where \p Condition holds, runs the callable in argument \p Index on the
  /// objects at \p Addresses. The result counts only there.
  Term callBack(unsigned Index, llvm::ArrayRef<Term> Addresses,
                Term Condition) {
    return callBack(*callbacks(Index).front(), value(Index), Addresses,
                    Condition);
  }
  Term callBack(const Function &Target, Term Callable,
                llvm::ArrayRef<Term> Addresses, Term Condition);

  /// Each of these ends a model, and returns true for it to pass on.
  /// @{
  /// The result, or the object that a constructor builds, has this value.
  bool yield(Term Value);
  /// The result is, or refers to, the object at \p Address.
  bool yieldObject(Term Address);
  /// The result is what a callback has returned: an object, or a reference.
  bool yieldReturned(Term Returned) {
    return Callee.Result.IsReference ? yieldObject(Returned) : yield(Returned);
  }
  bool yieldUnknown(UnknownKind Why, bool MayStop = false);
  /// @}

private:
  friend class SymbolicExecutor;

  SymbolicExecutor &M;
  const Function &Caller;
  llvm::ArrayRef<Term> Arguments;
  Term Result = nullptr;
  bool HasCalledBack = false;
};

/// Carries out a call. Returns false, having done nothing, for a form of the
/// call that it does not know.
using Model = std::function<bool(Invocation &)>;

class Library {
public:
  virtual ~Library() = default;

  /// The model of \p Callee, or an empty one. A model that is found for a
  /// callee with \p HasBody takes the place of that body.
  [[nodiscard]] virtual Model find(const Signature &Callee,
                                   bool HasBody) const = 0;
  /// Whether the library's method \p Callee gives its object a new value.
  [[nodiscard]] virtual bool replacesObject(const Signature &Callee) const = 0;
};

} // namespace backend_tidy::flow
