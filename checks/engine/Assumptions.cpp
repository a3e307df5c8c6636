#include "checks/engine/Assumptions.h"

#include "checks/engine/Fields.h"
#include "checks/support/Budget.h"
#include "checks/symbolic/Subterms.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

Assumptions::Assumptions(AnalysisContext &Ctx, Predicate IsSource,
                         const SinkPath &Path)
    : Ctx(Ctx), T(Ctx.T), IsSource(IsSource) {
  for (const ArrayRef<Term> Roots :
       {ArrayRef(Path.Values), ArrayRef(Path.LaterRounds)})
    forEachPart(Roots, [&](Term Part) {
      if (isInputSource(Ctx, Part))
        Marked.insert((*Part)[0]);
    });
}

/// A source, or the length of an input that no class keeps.
bool Assumptions::isSize(Term Variable) const {
  return Marked.contains(Variable) || IsSource(Variable) ||
         (Variable->is(Op::Select) && (*Variable)[1] == T.Length &&
          isInput(Variable) && !keptField(Ctx, Variable));
}

bool Assumptions::isUnknown(Term Number) const {
  const bool IsElement = Number->is(Op::Select) && !(*Number)[1]->is(Op::Name);
  return Number->isVariable() && !Number->is(Op::Parameter) && !IsElement &&
         !isSize(Number);
}

/// A field that the source declares, and not one that a model makes up.
bool Assumptions::isUnknownField(Term Variable) const {
  const StringRef Key = T.keyOf(Variable);
  return !Key.empty() && !Key.starts_with("(") && !isSize(Variable);
}

bool Assumptions::isRound(Term Test, Predicate IsOpen) const {
  return any_of(variablesIn(Test), [&](Term Variable) {
    return isUnknownField(Variable) && !IsOpen(Variable);
  });
}

Term whateverIsWidened(Terms &T, Term Condition) {
  std::array<DenseMap<Term, Term>, 2> Outcomes;
  for (Term Variable : variablesIn(Condition))
    if (Variable->Why == UnknownKind::Widened)
      for (const int Holds : {0, 1})
        Outcomes[Holds][Variable] = T.constant(Holds);
  if (Outcomes[0].empty())
    return Condition;
  Term IfNone = T.replace(Condition, std::move(Outcomes[0]));
  return T.both(IfNone, T.replace(Condition, std::move(Outcomes[1])));
}

Term Assumptions::arePositive(Solver &Solve, Term Value,
                              Predicate IsOpen) const {
  Term Positive = T.True;
  MapVector<Term, SmallVector<Term>> Bits;
  forEachPart(Value, [&](Term Part) {
    // Only its use tells a number from a pointer or a Boolean.
    if (Part->is(Op::Source) ||
        (Part->is(Op::Convert) && Part->Fits != BoolType))
      for (Term Number : armsOf((*Part)[0]))
        if (isUnknown(Number) && !IsOpen(Number))
          Positive =
              T.both(Positive, Solve.within(Number, 1, budget::MaxExtent));
    if (Part->is(Op::Equal) && (*Part)[1]->isFalse() &&
        (isUnknownField((*Part)[0]) ||
         (*Part)[0]->Why == UnknownKind::Derived) &&
        !IsOpen((*Part)[0]))
      Positive = T.both(Positive, T.negate(Part));
    if (Part->is(Op::BitAnd) && (*Part)[1]->isConstant() &&
        any_of(variablesIn(Part),
               [&](Term Mask) { return isUnknown(Mask) && !IsOpen(Mask); }))
      Bits[(*Part)[0]].push_back(Part);
  });
  for (const SmallVector<Term> &Tested : make_second_range(Bits)) {
    Term HasOne = T.constant(Tested.size() == 1);
    for (Term Bit : Tested)
      HasOne = T.either(HasOne, T.truth(Bit));
    Positive = T.both(Positive, HasOne);
  }
  return Positive;
}

bool Assumptions::orderDecides(Term Value, const Assignment &Found) const {
  const auto Fills = [&](DenseMap<Term, Term> Answers) {
    return evaluate(T.replace(Value, std::move(Answers)), Found) != 0;
  };
  SmallVector<std::pair<Term, Term>> Reversed;
  forEachPart(Value, [&](Term Part) {
    const bool MissesCase = Part->is(Op::Equal) && (*Part)[1]->isTrue() &&
                            evaluate(Part, Found) == 0;
    if (!Part->is(Op::SLess) && !Part->is(Op::ULess) && !MissesCase)
      return;
    const SmallVector<Term> Compared = variablesIn(Part);
    if (any_of(Compared, [&](Term Number) { return isUnknown(Number); }) &&
        none_of(Compared, [&](Term Number) { return isSize(Number); }))
      Reversed.emplace_back(Part, T.constant(evaluate(Part, Found) == 0));
  });
  return Fills({Reversed.begin(), Reversed.end()}) ||
         any_of(Reversed, [&](const std::pair<Term, Term> &One) {
           return Fills({{One.first, One.second}});
         });
}

} // namespace backend_tidy::flow
