// Restates terms over one function's inputs in the terms of a point in another.
#pragma once

#include "checks/symbolic/Memory.h"

namespace backend_tidy::flow {

class Substitution {
public:
  Substitution(Terms &T, const Memory &Objects, uint64_t &Steps)
      : T(T), Objects(Objects), Steps(Steps) {}

  void identify(Term Old, Term New) {
    Done[Old] = New;
    TouchesOnlyInputs &= Old->HasInput;
  }

  Term operator()(Term Root) {
    if (!Root || (TouchesOnlyInputs && !Root->HasInput))
      return Root;
    if (Term Known = Done.lookup(Root))
      return Known;
    ++Steps;
    std::array<Term, 3> Operands = Root->Operands;
    for (Term &Operand : Operands)
      Operand = (*this)(Operand);
    if (Root->is(Op::Source) && (*Root)[0]->is(Op::Parameter))
      return Done[Root] = marked(Operands[0]);
    Term Result = Root->is(Op::Contents) ? Objects.load(Operands[0])
                                         : T.rebuild(Root, Operands);
    return Done[Root] = Result;
  }

private:
  /// \p Argument as a source, if it is a multiple of the caller's parameter.
  Term marked(Term Argument) {
    const auto [A, B, C] = Argument->Operands;
    if (Argument->is(Op::Convert) || (Argument->is(Op::Mul) && B->isConstant()))
      return T.rebuild(Argument, {marked(A), B});
    return Argument->is(Op::Parameter) || Argument->Fits.Bits == 0
               ? T.source(Argument)
               : Argument;
  }

  Terms &T;
  const Memory &Objects;
  uint64_t &Steps;
  llvm::DenseMap<Term, Term> Done;
  bool TouchesOnlyInputs = true;
};

} // namespace backend_tidy::flow
