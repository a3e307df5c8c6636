// Reduces the values of a path to the parts that can be evidence of a zero.
#include "checks/engine/Assumptions.h"
#include "checks/engine/Fields.h"
#include "checks/engine/ZeroCondition.h"
#include "checks/engine/ZeroFinder.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

SmallVector<Term> ZeroFinder::sizesLostIn(Term Variable,
                                          const Function *In) const {
  SmallVector<Term> Sizes;
  Term Root = rootOf(Variable);
  if (Root->Why != UnknownKind::Widened || isFar(Ctx, Variable))
    return Sizes;
  for (Term Operand : Ctx.Inputs.operandsOf(Root)) {
    Term Size = bareValue(Operand);
    // Of a widened object, it is not known which field came from which input.
    if (counts(Size, /*IsMarked=*/Size != Operand) || Size->is(Op::Parameter) ||
        (Variable == Root && isOpenToCallers(Size, In) &&
         !keptField(Ctx, Size) && !isFar(Ctx, Size)))
      Sizes.push_back(Operand);
  }
  return Sizes;
}

Term ZeroFinder::withLostSizes(const SinkPath &Path, Term Value) const {
  DenseMap<Term, Term> Shown;
  for (Term Variable : operandsIn(Value)) {
    Term Either = Variable;
    for (Term Size : sizesLostIn(Variable, Path.In)) {
      if (Either == Variable)
        Either = T.unknown(UnknownKind::Derived);
      Either = T.choice(T.convert(T.widened(Size, {}), BoolType), Size, Either);
    }
    if (Either != Variable)
      Shown[Variable] = Either;
  }
  return Shown.empty() ? Value : T.replace(Value, std::move(Shown));
}

Term ZeroFinder::prune(const SinkPath &Path, Term Value, Term Condition) const {
  if (Value->isTrue())
    return T.True;
  Operands Sorted = classify(Value);
  erase_if(Sorted.Unknowns, [&](Term Variable) {
    return mayBeEvidence(Variable, /*IsMarked=*/false, Path.In) ||
           !sizesLostIn(Variable, Path.In).empty();
  });
  Value = withLostSizes(
      Path, ZeroCondition(T, Sorted.Unknowns, {}).prune(Value, Condition));
  // A size from outside stays one for a caller that only hands its own on.
  DenseMap<Term, Term> Marked;
  for (Term Source : Sorted.Sources)
    if (Source->is(Op::Parameter) && IsSource(Source))
      Marked[Source] = T.source(Source);
  return Marked.empty() ? Value : T.replace(Value, std::move(Marked));
}

Term ZeroFinder::withoutGuessedZeros(const SinkPath &Path, Term Value) const {
  const auto IsOpen = [&](Term Variable) {
    return mayBeEvidence(Variable, /*IsMarked=*/false, Path.In);
  };
  const auto HasSize = [&](Term Part) {
    // A mark as a source may stand around a whole choice.
    return any_of(operandsIn(Part), [&](Term Variable) {
      return mayBeEvidence(Variable, /*IsMarked=*/true, Path.In);
    });
  };
  Term Literal = keepParts(T, Value, std::not_fn(HasSize));
  if (Literal->isTrue())
    return Value;
  const Assumptions Guessed(Ctx, IsSource, Path);
  if (!Path.DoubtsLiterals && none_of(Path.LaterRounds, [&](Term Test) {
        return Guessed.isRound(Test, IsOpen);
      })) {
    Term Zero = ZeroCondition(T, operandsIn(Literal), {}).of(Literal);
    if (Solve.isPlausible(T.both(whateverIsWidened(T, Zero),
                                 Guessed.arePositive(Solve, Literal, IsOpen))))
      return Value;
  }
  return keepParts(T, Value, HasSize);
}

Term ZeroFinder::focus(Term Value, Term Field) const {
  const auto IsItsOwn = [&](Term Part) {
    return any_of(variablesIn(Part), [&](Term Variable) {
      return isReachedThrough(Variable, Field);
    });
  };
  if (!IsItsOwn(Value))
    return T.True;
  return keepParts(
      T, Value, [&](Term Part) { return Part->isFalse() || IsItsOwn(Part); });
}

std::vector<SmallVector<Term, 4>>
ZeroFinder::causesOf(const SinkPath &Path, size_t Sizes, Detail Level) const {
  const ArrayRef<Term> Values = Path.Values;
  std::vector<SmallVector<Term, 4>> Causes;
  DenseSet<Term> Seen{T.True};
  for (const auto [Slot, Value] : enumerate(Values.take_front(Sizes))) {
    const auto Add = [&, Slot = Slot](Term Cause) {
      if (!Seen.insert(Cause).second)
        return;
      SmallVector<Term, 4> &Alone = Causes.emplace_back(Values);
      std::fill_n(Alone.begin(), Sizes, T.True);
      Alone[Slot] = Cause;
    };
    const SmallVector<Term> Sources = classify(Value).Sources;
    // A literal is a cause together with what chooses it.
    Add(keepParts(T, Value, [&](Term Part) {
      if (Part->isComputed() && Level == Detail::Arithmetic)
        Add(Part);
      else
        for (Term Operand : operandsIn(Part))
          if (is_contained(Sources, Operand))
            Add(T.source(Operand));
          else if (mayBeEvidence(Operand, /*IsMarked=*/false, Path.In))
            Add(Operand);
      return Part->isFalse();
    }));
  }
  return Causes;
}

bool ZeroFinder::mayTestSize(const SinkPath &Path, Term Test) const {
  bool May = false;
  forEachPart(Test, [&](Term Part) {
    if (Term Number = testedForZero(Part); Number && !May)
      May = prune(Path, Number, T.True) != T.True;
    // A caller may pass the outcome of its own test.
    May |= Part->is(Op::Parameter) ||
           (Part->isVariable() && !sizesLostIn(Part, Path.In).empty());
  });
  return May;
}

Term ZeroFinder::withoutFixedZeros(const SinkPath &Path, Term Value) const {
  DenseMap<Term, Term> Done;
  const std::function<Term(Term)> Without = [&](Term Part) -> Term {
    if (Part->isFalse())
      return T.True;
    if (Term Known = Done.lookup(Part))
      return Known;
    const auto [A, B, C] = Part->Operands;
    Term Result = Part;
    if (Part->is(Op::Convert)) {
      Result = T.rebuild(Part, {Without(A)});
    } else if (Part->is(Op::Choice) && !mayTestSize(Path, A)) {
      Term Then = Without(B);
      Result = T.choice(A, Then, Without(C));
    }
    return Done[Part] = Result;
  };
  return Without(Value);
}

SmallVector<Term> ZeroFinder::inputsOf(ArrayRef<Term> Values) const {
  SmallVector<Term> Inputs;
  for (Term Value : Values) {
    append_range(Inputs, classify(Value).Unknowns);
    // A literal zero may be chosen because a field is empty.
    if (any_of(armsOf(bareValue(Value)),
               [](Term Arm) { return Arm->isFalse(); }))
      forEachPart(Value, [&](Term Part) {
        if (Term Number = testedForZero(Part))
          append_range(Inputs, classify(Number).Unknowns);
      });
  }
  return Inputs;
}

} // namespace backend_tidy::flow
