#include "checks/symbolic/BitVectorSolver.h"

#include "checks/support/Budget.h"
#include "checks/symbolic/Ranges.h"

#include "llvm/ADT/STLExtras.h"

#include <unordered_map>
#include <z3++.h>

using namespace llvm;

namespace backend_tidy::flow {
namespace {

constexpr unsigned Width = 64;

bool isChoiceOfConstants(Term T) {
  return T->is(Op::Choice) && T->Arms <= budget::MaxComparedArms &&
         all_of(armsOf(T), [](Term Arm) {
           return Arm->isConstant() || Arm->is(Op::Choice);
         });
}

/// Turns terms into Z3's expressions.
class Translation {
public:
  Translation(z3::context &Z3, ArrayRef<Term> Conditions)
      : Z3(Z3), Bounds(Conditions) {}

  z3::expr condition(Term T) {
    const z3::expr E = translate(T);
    return E.is_bool() ? E : E != constant(0);
  }

  z3::expr integer(Term T) {
    const z3::expr E = translate(T);
    return E.is_bool() ? z3::ite(E, constant(1), constant(0)) : E;
  }

  [[nodiscard]] ArrayRef<Term> variables() const { return Variables; }

private:
  z3::expr constant(int64_t Value) { return Z3.bv_val(Value, Width); }

  static z3::expr extend(const z3::expr &E, bool Signed) {
    const unsigned Missing = Width - E.get_sort().bv_size();
    if (Missing == 0)
      return E;
    return Signed ? z3::sext(E, Missing) : z3::zext(E, Missing);
  }

  /// A bounded variable gets only the bits it needs.
  z3::expr variable(Term T) {
    const ConstantRange Range = Bounds.of(T);
    const bool IsSigned = !Range.isAllNonNegative();
    const unsigned Bits = IsSigned ? Range.getMinSignedBits()
                                   : std::max(Range.getActiveBits(), 1U);
    const z3::symbol Name = Z3.int_symbol(static_cast<int>(Variables.size()));
    Variables.push_back(T);
    return extend(Z3.constant(Name, Z3.bv_sort(Bits)), IsSigned);
  }

  /// \p T, a product or quotient, with \p A and \p B for its operands. The
  /// circuit grows with the square of its width, and a constant saves most.
  z3::expr narrowed(Term T, Term A, Term B) {
    if (T->is(Op::Mul) && isChoiceOfConstants(A))
      std::swap(A, B);
    if (isChoiceOfConstants(B)) {
      const z3::expr If = condition((*B)[0]);
      const z3::expr Then = narrowed(T, A, (*B)[1]);
      return z3::ite(If, Then, narrowed(T, A, (*B)[2]));
    }
    const z3::expr Left = integer(A);
    const z3::expr Right = integer(B);
    const bool IsUnsigned = T->is(Op::UDiv) || T->is(Op::URem);
    if (IsUnsigned &&
        !(Bounds.of(A).isAllNonNegative() && Bounds.of(B).isAllNonNegative()))
      return binary(T->Kind, Left, Right);
    if ((T->is(Op::SDiv) || T->is(Op::SRem)) && B->isConstant() &&
        B->Value > 0 && isPowerOf2_64(B->Value)) {
      const z3::expr Rounded =
          Left +
          z3::ite(Left < constant(0), constant(B->Value - 1), constant(0));
      return T->is(Op::SDiv) ? z3::ashr(Rounded, constant(Log2_64(B->Value)))
                             : Left - (Rounded & constant(-B->Value));
    }
    unsigned Bits = 0;
    for (Term Part : {T, A, B})
      Bits = std::max(Bits, Bounds.of(Part).getMinSignedBits());
    return extend(
        binary(T->Kind, Left.extract(Bits - 1, 0), Right.extract(Bits - 1, 0)),
        !Bounds.of(T).isAllNonNegative());
  }

  z3::expr translate(Term T) {
    if (const auto Known = Done.find(T); Known != Done.end())
      return Known->second;
    return Done.emplace(T, build(T)).first->second;
  }

  z3::expr build(Term T) {
    if (T->isVariable())
      return variable(T);
    if (!T->isComputed())
      return constant(T->isConstant() ? T->Value : addressValue(T));
    const auto [A, B, C] = T->Operands;
    switch (T->Kind) {
    case Op::Source:
      return integer(A);
    case Op::Convert:
      return extend(integer(A).extract(T->Fits.Bits - 1, 0), T->Fits.Signed);
    case Op::Choice: {
      const z3::expr If = condition(A);
      const z3::expr Then = integer(B);
      return z3::ite(If, Then, integer(C));
    }
    case Op::Not:
      return !condition(A);
    case Op::And:
    case Op::Or: {
      const z3::expr Left = condition(A);
      return T->is(Op::And) ? Left && condition(B) : Left || condition(B);
    }
    default: {
      if (T->is(Op::Mul) || T->isDivision())
        return narrowed(T, A, B);
      const z3::expr Left = integer(A);
      return binary(T->Kind, Left, integer(B));
    }
    }
  }

  /// Agrees with fold() on every input.
  z3::expr binary(Op Kind, const z3::expr &L, const z3::expr &R) {
    const auto Divided = [&](const z3::expr &Result) {
      return z3::ite(R == 0, R, Result);
    };
    const auto Shift = [&] { return R & constant(Width - 1); };
    switch (Kind) {
    case Op::Add:
      return L + R;
    case Op::Sub:
      return L - R;
    case Op::Mul:
      return L * R;
    case Op::SDiv:
      return Divided(L / R);
    case Op::UDiv:
      return Divided(z3::udiv(L, R));
    case Op::SRem:
      return Divided(z3::srem(L, R));
    case Op::URem:
      return Divided(z3::urem(L, R));
    case Op::Shl:
      return z3::shl(L, Shift());
    case Op::AShr:
      return z3::ashr(L, Shift());
    case Op::LShr:
      return z3::lshr(L, Shift());
    case Op::BitAnd:
      return L & R;
    case Op::BitOr:
      return L | R;
    case Op::BitXor:
      return L ^ R;
    case Op::Equal:
    case Op::Identical:
      return L == R;
    case Op::SLess:
      return L < R;
    default:
      return z3::ult(L, R);
    }
  }

  z3::context &Z3;
  Ranges Bounds;
  std::unordered_map<Term, z3::expr> Done;
  std::vector<Term> Variables;
};

} // namespace

BitVectorSolver::BitVectorSolver(unsigned Limit)
    : Context(std::make_unique<z3::context>()), Limit(Limit) {}
BitVectorSolver::~BitVectorSolver() = default;

Answer BitVectorSolver::solve(ArrayRef<Term> Conditions) {
  try {
    z3::context &Z3 = *Context;
    z3::solver Solver =
        (z3::tactic(Z3, "simplify") & z3::tactic(Z3, "propagate-values") &
         z3::tactic(Z3, "bit-blast") & z3::tactic(Z3, "sat"))
            .mk_solver();
    z3::params Options(Z3);
    Options.set("rlimit", Limit);
    Solver.set(Options);
    Translation Translated(Z3, Conditions);
    for (Term Condition : Conditions)
      Solver.add(Translated.condition(Condition));

    const z3::check_result Outcome = Solver.check();
    if (Outcome != z3::sat)
      return {Outcome == z3::unsat ? Truth::No : Truth::Undecided};
    Answer Found{Truth::Yes};
    const z3::model Model = Solver.get_model();
    for (Term Variable : Translated.variables())
      Found.Values[Variable] = static_cast<int64_t>(
          Model.eval(Translated.integer(Variable), /*model_completion=*/true)
              .get_numeral_uint64());
    return Found;
  } catch (const z3::exception &) {
    return {Truth::Undecided};
  }
}

} // namespace backend_tidy::flow
