#include "checks/symbolic/TruthTable.h"

#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace backend_tidy::flow {

static const TruthTable::Rows &rowsWhereTrue(unsigned Column) {
  static const auto All = [] {
    std::array<TruthTable::Rows, TruthTable::Columns> Made;
    for (const auto [Index, Holding] : enumerate(Made))
      for (size_t Row = 0; Row < Holding.size(); ++Row)
        Holding[Row] = ((Row >> Index) & 1) != 0;
    return Made;
  }();
  return All[Column];
}

static bool isLogical(Term Condition) {
  return Condition->Kind >= Op::Not || Condition->is(Op::Choice);
}

Term TruthTable::unfold(Term Test) {
  if (!Test->is(Op::Equal) || !(*Test)[1]->isConstant() ||
      Test->Size <= budget::MaxAtomTerms)
    return Test;
  Term Unfolded = T.compareArms(Op::Equal, (*Test)[0], (*Test)[1]);
  return Unfolded ? Unfolded : Test;
}

TruthTable::TruthTable(Terms &T, Provenance &From, ArrayRef<Term> Conditions)
    : T(T) {
  SetVector<Term> Met(Conditions.begin(), Conditions.end());
  SmallVector<std::tuple<unsigned, uint32_t, Term>> Tests;
  for (size_t Next = 0; Next < Met.size(); ++Next) {
    Term Part = Met[Next];
    T.charge();
    if (isLogical(Part)) {
      for (Term Operand : Part->Operands)
        if (Operand)
          Met.insert(Operand);
    } else if (Term Unfolded = unfold(Part); Unfolded != Part) {
      Met.insert(Unfolded);
    } else if (!Part->isConstant()) {
      const bool IsOfInput = !From.inputsOf(Part).empty();
      Term Number = testedForZero(Part);
      const unsigned Rank = Number && !From.operandsOf(Number).empty() ? 0
                            : !From.testedIn(Part).empty()             ? 1
                            : IsOfInput                                ? 2
                                                                       : 3;
      Tests.emplace_back(Rank, Part->Id, Part);
    }
  }
  sort(Tests);
  for (const auto &[Rank, Age, Test] : Tests) {
    if (Chosen.size() < Columns && isSmall(Test, budget::MaxAtomTerms)) {
      const Rows &Holding = rowsWhereTrue(Chosen.size());
      Known[Test] = {Holding, Holding};
      Chosen.push_back(Test);
      continue;
    }
    Known[Test] = {Rows(), ~Rows()};
    Guarded = From.join(Guarded, From.testedIn(Test));
    if (Rank == 0)
      for (Term Operand : From.operandsOf(testedForZero(Test)))
        if (Operand->is(Op::Source) || Operand->is(Op::Parameter))
          Emptied = From.join(Emptied, From.operandsOf(Operand));
  }
}

TruthTable::Bounds TruthTable::of(Term Condition) {
  if (Condition->isConstant())
    return Condition->isTrue() ? Bounds{~Rows(), ~Rows()} : Bounds{};
  if (const auto Found = Known.find(Condition); Found != Known.end())
    return Found->second;
  const auto [A, B, C] = Condition->Operands;
  const Bounds First = of(isLogical(Condition) ? A : unfold(Condition));
  Bounds Result = First;
  if (Condition->is(Op::Not)) {
    Result = {~First.May, ~First.Must};
  } else if (Condition->is(Op::Choice)) {
    const Bounds Then = of(B);
    const Bounds Else = of(C);
    Result = {(Then.Must | ~First.May) & (Else.Must | First.Must),
              (First.May & Then.May) | (~First.Must & Else.May)};
  } else if (isLogical(Condition)) {
    const Bounds Second = of(B);
    Result = Condition->is(Op::And)
                 ? Bounds{First.Must & Second.Must, First.May & Second.May}
                 : Bounds{First.Must | Second.Must, First.May | Second.May};
  }
  return Known[Condition] = Result;
}

Term TruthTable::formula(const Rows &Holding, unsigned Column) {
  if (Holding.none() || Holding.all())
    return T.constant(Holding.all());
  Rows Then = Holding & rowsWhereTrue(Column);
  Rows Else = Holding ^ Then;
  Then |= Then >> (1U << Column);
  Else |= Else << (1U << Column);
  Term IfTrue = formula(Then, Column + 1);
  return Then == Else
             ? IfTrue
             : T.choice(Chosen[Column], IfTrue, formula(Else, Column + 1));
}

Term TruthTable::rest() {
  return T.convert(T.widened(Guarded, Emptied), BoolType);
}

} // namespace backend_tidy::flow
