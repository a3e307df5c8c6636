#include "checks/symbolic/Solver.h"

#include "checks/support/Budget.h"
#include "checks/symbolic/AnswerCache.h"
#include "checks/symbolic/BitVectorSolver.h"
#include "checks/symbolic/Cases.h"
#include "checks/symbolic/LocalSearch.h"
#include "checks/symbolic/Outline.h"
#include "checks/symbolic/Ranges.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/SetVector.h"

#include <limits>

using namespace llvm;

namespace backend_tidy::flow {

static bool touches(Term Part, DenseMap<Term, bool> &Known) {
  if (!Part || !Part->isComputed())
    return Known.lookup(Part);
  if (const auto Found = Known.find(Part); Found != Known.end())
    return Found->second;
  const bool Result = any_of(
      Part->Operands, [&](Term Operand) { return touches(Operand, Known); });
  return Known[Part] = Result;
}

Term conditionsOn(Terms &T, Term Condition, ArrayRef<Term> Values) {
  DenseMap<Term, bool> Known;
  for (Term Variable : variablesIn(Values))
    Known[Variable] = true;
  Term Related = T.True;
  for (Term Conjunct : conjunctsOf(Condition))
    if (touches(Conjunct, Known))
      Related = T.both(Related, Conjunct);
  return Related;
}

Term Solver::within(Term Variable, int64_t Min, int64_t Max) {
  return T.binary(Op::ULess, T.binary(Op::Add, Variable, T.constant(-Min)),
                  T.constant(Max - Min + 1));
}

static bool isIndex(Term Key) { return !Key->is(Op::Name); }

static bool hasComputedIndex(Term Place) {
  for (; Place; Place = parentOf(Place))
    if (Place->is(Op::Select) && isIndex((*Place)[1]) &&
        !(*Place)[1]->isConstant())
      return true;
  return false;
}

/// When two places are one: they differ only in indices, and those are equal.
Term Solver::indexAxiom(Term Left, Term Right) {
  Term Same = T.True;
  for (Term L = Left, R = Right; L != R; L = parentOf(L), R = parentOf(R)) {
    if (L->Kind != R->Kind || !parentOf(L))
      return T.True;
    Term LeftKey = (*L)[1];
    Term RightKey = (*R)[1];
    if (LeftKey == RightKey)
      continue;
    if (!isIndex(LeftKey) || !isIndex(RightKey))
      return T.True;
    Same = T.both(Same, T.equal(LeftKey, RightKey));
  }
  return T.implies(Same, T.equal(Left, Right));
}

/// A product is a variable of its own, which is far cheaper to solve for, until
/// a condition also speaks of the list's elements.
Term Solver::productAxiom(Term Product, ArrayRef<Term> Variables) {
  Term List = (*Product)[0];
  Term Length = T.select(List, T.Length);
  const auto IsElement = [&](Term V) {
    return V->is(Op::Select) && (*V)[0] == List && isIndex((*V)[1]);
  };
  if (none_of(Variables, IsElement))
    return is_contained(Variables, Length)
               ? T.implies(T.equal(Length, T.False), T.equal(Product, 1))
               : T.True;
  Term Axiom = within(Length, 0, budget::MaxListElements);
  Term HasZero = T.False;
  for (int64_t I = 0; I < budget::MaxListElements; ++I) {
    Term Element = T.select(List, T.constant(I));
    Axiom = T.both(Axiom, within(Element, 0, budget::MaxExtent));
    HasZero = T.either(HasZero, T.both(T.less(T.constant(I), Length),
                                       T.equal(Element, T.False)));
  }
  // An element that is read exists, whatever its index.
  for (Term V : make_filter_range(Variables, IsElement))
    Axiom = T.both(Axiom,
                   T.implies(T.equal(V, T.False), T.equal(Product, T.False)));
  // Implied by the last clause, but not in a way that Z3 finds quickly.
  Axiom = T.both(Axiom, T.equal(HasZero, T.equal(Product, T.False)));
  return T.both(Axiom, T.equal(Product, T.expandProduct(List)));
}

Term Solver::addAxioms(Term Condition) {
  SetVector<Term> Variables;
  SetVector<Term> Sizes;
  const auto Collect = [&] {
    forEachPart(Condition, [&](Term Part) {
      ++Spent;
      if (Part->isVariable())
        Variables.insert(Part);
      if (Part->is(Op::Source) && (*Part)[0]->isVariable())
        Sizes.insert((*Part)[0]);
    });
  };
  Collect();
  Term Original = Condition;
  for (Term Variable : Variables)
    if (Variable->is(Op::Product))
      Condition =
          T.both(Condition, productAxiom(Variable, Variables.getArrayRef()));
  if (Condition != Original)
    Collect();
  size_t Indexed = 0;
  for (Term Variable : Variables)
    if (hasComputedIndex(Variable) && ++Indexed <= budget::MaxIndexedVariables)
      for (Term Other : Variables)
        Condition = T.both(Condition, indexAxiom(Variable, Other));
  for (Term Size : Sizes)
    Condition =
        T.both(Condition, within(Size, 0, std::numeric_limits<int32_t>::max()));
  return Condition;
}

/// Splits \p Conditions into groups that share no variable.
static std::vector<SmallVector<Term>>
groupIndependent(ArrayRef<Term> Conditions) {
  IntEqClasses Classes(Conditions.size());
  DenseMap<Term, unsigned> FirstUser;
  for (const auto [Index, Condition] : enumerate(Conditions))
    walk(Condition, [&, Index = Index](Term Part) {
      if (Part->isFixed())
        return false;
      const auto [User, IsNew] = FirstUser.try_emplace(Part, Index);
      Classes.join(User->second, Index);
      return IsNew && !Part->isVariable();
    });
  Classes.compress();
  std::vector<SmallVector<Term>> Groups(Classes.getNumClasses());
  for (const auto [Index, Condition] : enumerate(Conditions))
    Groups[Classes[Index]].push_back(Condition);
  return Groups;
}

std::optional<std::vector<SmallVector<Term>>> Solver::groupsOf(Term Condition) {
  const SmallVector<Term> Conditions = conjunctsOf(addAxioms(Condition));
  const DenseSet<Term> Present(Conditions.begin(), Conditions.end());
  if (any_of(Conditions, [&](Term C) {
        return C->isFalse() || (C->is(Op::Not) && Present.contains((*C)[0]));
      }))
    return std::nullopt;
  return groupIndependent(Conditions);
}

/// A guard usually tests the very term that reaches the sink, so it does not
/// matter how that is computed.
bool Solver::refutesOutline(ArrayRef<Term> Group) {
  Term Outline = outlineOf(T, Group, budget::OutlineDepth);
  return Outline->isFalse() ||
         any_of(groupIndependent(conjunctsOf(Outline)),
                [&](ArrayRef<Term> Part) {
                  return countParts(Part, budget::MaxShortTerms) <=
                             budget::MaxShortTerms &&
                         solveGroup(Part).Holds == Truth::No;
                });
}

/// Only Z3 refutes, and it takes no large group. There, the short conditions
/// alone may do: a guard is usually one of them.
bool Solver::refutes(ArrayRef<Term> Group) {
  const size_t Size = countParts(Group, budget::MaxSolvedTerms);
  if (Size > budget::MaxSolvedTerms &&
      (Ranges::refute(Group) || refutesOutline(Group)))
    return true;
  if (Size <= budget::MaxSolvedTerms)
    return solveGroup(Group).Holds == Truth::No;
  SmallVector<Term> Short;
  copy_if(Group, std::back_inserter(Short), [](Term Condition) {
    return Condition->Written <= budget::MaxShortTerms;
  });
  return any_of(groupIndependent(Short), [&](ArrayRef<Term> Part) {
    return countParts(Part, budget::MaxSolvedTerms) <= budget::MaxSolvedTerms &&
           refutes(Part);
  });
}

bool Solver::mayHold(Term Condition) {
  const auto Groups = groupsOf(Condition);
  return Groups &&
         none_of(*Groups, [&](ArrayRef<Term> Group) { return refutes(Group); });
}

bool Solver::isPlausible(Term Condition) {
  if (const auto Known = Plausible.find(Condition); Known != Plausible.end())
    return Known->second;
  const auto Groups = groupsOf(Condition);
  return Plausible[Condition] =
             Groups && none_of(*Groups, [&](ArrayRef<Term> Group) {
               return isCheaplyRefuted(Group);
             });
}

Answer Solver::solve(Term Condition, std::optional<uint64_t> SplitsUntil) {
  const auto Groups = groupsOf(Condition);
  if (!Groups ||
      any_of(*Groups, [&](ArrayRef<Term> Group) { return refutes(Group); }))
    return {};
  Answer Whole{Truth::Yes};
  for (const ArrayRef<Term> Group : *Groups) {
    Answer Part = solveGroup(Group);
    if (Part.Holds == Truth::Undecided)
      Part =
          solveByCases(Group, SplitsUntil.value_or(Spent + budget::SplitSteps));
    if (Part.Holds != Truth::Yes)
      return {Part.Holds};
    set_union(Whole.Values, Part.Values);
  }
  return Whole;
}

Answer Solver::solveByCases(ArrayRef<Term> Group, uint64_t Until) {
  const SmallVector<Term> Split = casesOf(T, T.all(Group));
  Truth Result = Split.empty() ? Truth::Undecided : Truth::No;
  for (Term Case : Split) {
    if (Spent > Until)
      return {Truth::Undecided};
    Answer Found = solve(Case, Until);
    if (Found.Holds == Truth::Yes)
      return Found;
    Result = std::max(Result, Found.Holds);
  }
  return {Result};
}

/// Bit-blasting a product of two wide variables takes Z3 seconds. These bounds
/// leave large factors to the local search, unless a condition asks for one.
SmallVector<Term> Solver::boundFactors(ArrayRef<Term> Conditions) {
  SmallVector<Term> Products;
  DenseSet<Term> Large;
  forEachPart(Conditions, [&](Term Part) {
    const auto [A, B, C] = Part->Operands;
    if (Part->isNonlinear())
      Products.push_back(Part);
    if (Part->isComparison())
      for (const auto [Compared, Limit] : {std::pair(A, B), std::pair(B, A)})
        if (Limit->isConstant() && Limit->Value > budget::MaxSolvedFactor &&
            Limit->Value <= budget::MaxExtent)
          Large.insert(bareValue(Compared));
  });
  SmallVector<Term> Bounded(Conditions);
  walk(Products, [&](Term Part) {
    if (Part->isVariable())
      Bounded.push_back(within(Part, 0,
                               Large.contains(Part) ? budget::MaxExtent
                                                    : budget::MaxSolvedFactor));
    return Part->isComputed() && !Part->isTest();
  });
  return Bounded;
}

/// Setting Z3 up takes far longer than a small question, so a thread keeps one
/// for those. Earlier questions can change which solution it finds and what it
/// spends, but not that there is none.
static bool isEasilyRefuted(ArrayRef<Term> Conditions) {
  static thread_local BitVectorSolver Kept(budget::SmallSolverUnits);
  return Kept.solve(Conditions).Holds == Truth::No;
}

bool Solver::isCheaplyRefuted(ArrayRef<Term> Group) {
  if (Ranges::refute(Group))
    return true;
  const size_t Size = countParts(Group, budget::MaxSmallTerms);
  bool IsLinear = true;
  forEachPart(Group, [&](Term Part) {
    IsLinear &= !Part->is(Op::Mul) && !Part->isDivision();
  });
  if (Size > budget::MaxSmallTerms || !IsLinear ||
      guessSolution(Group, Hints, Spent))
    return false;
  ++Calls;
  return askZ3(Group, Size, /*Persists=*/false).Holds == Truth::No;
}

/// Whether \p Condition asks for a product that small factors may not reach.
static bool needsLargeProduct(Term Condition) {
  const std::optional<Bound> Asked = boundIn(Condition);
  bool HasProduct = false;
  if (Asked && Asked->Allowed.getUnsignedMin().ugt(budget::MaxSolvedFactor))
    forEachPart(Asked->Number,
                [&](Term Part) { HasProduct |= Part->isNonlinear(); });
  return HasProduct;
}

Answer Solver::solveExactly(ArrayRef<Term> Conditions, size_t Size) {
  size_t Products = 0;
  forEachPart(Conditions,
              [&](Term Part) { Products += Part->isNonlinear() ? 1 : 0; });
  if (Products > budget::MaxSolvedProducts)
    return {Truth::Undecided};
  Answer Found = askZ3(boundFactors(Conditions), Size);
  if (Found.Holds == Truth::No && any_of(Conditions, needsLargeProduct))
    return askZ3(Conditions, Size);
  return Found;
}

Answer Solver::askZ3(ArrayRef<Term> Bounded, size_t Size, bool Persists) {
  Answer Found = cachedAnswer(Bounded, Persists ? Limit : 0, [&]() -> Answer {
    ++Z3Calls;
    if (Size <= budget::MaxSmallTerms && isEasilyRefuted(Bounded))
      return {};
    if (!Persists)
      return {Truth::Undecided};
    return BitVectorSolver(Limit).solve(Bounded);
  });
  Spent += Size * budget::StepsPerSolvedTerm;
  if (Persists && Found.Holds == Truth::Undecided)
    Spent += Limit / budget::UnitsPerStep;
  return Found;
}

const Answer &Solver::solveGroup(ArrayRef<Term> Conditions) {
  const auto [Entry, IsNew] = Answers.try_emplace(T.all(Conditions));
  Answer &Result = Entry->second;
  if (!IsNew)
    return Result;
  ++Calls;
  if (Ranges::refute(Conditions))
    return Result;
  std::optional<Assignment> Guess = guessSolution(Conditions, Hints, Spent);
  if (!Guess) {
    const size_t Size = countParts(Conditions, budget::MaxSolvedTerms);
    if (Size > budget::MaxShortTerms && Size <= budget::MaxSolvedTerms &&
        refutesOutline(Conditions))
      return Result;
    Result = Size > budget::MaxSolvedTerms ? Answer{Truth::Undecided}
                                           : solveExactly(Conditions, Size);
    if (Result.Holds != Truth::Yes)
      return Result;
    Guess = guessSolution(Conditions, Result.Values, Spent);
  }
  if (Guess)
    Result = {Truth::Yes, std::move(*Guess)};
  for (const auto &[Variable, Value] : Result.Values)
    Hints[Variable] = Value;
  return Result;
}

} // namespace backend_tidy::flow
