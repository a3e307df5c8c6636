// Calls: into the project's code, to a model, or to code out of sight.
#include "checks/engine/SymbolicExecutor.h"
#include "checks/support/Budget.h"
#include "checks/symbolic/TermImporter.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

Term SymbolicExecutor::call(Frame &In, const Call &Made) {
  SmallVector<Term, 8> Arguments;
  for (const Value Argument : Made.Arguments)
    Arguments.push_back(operand(In, Argument));
  if (Made.Callee->HasObject)
    dereference(Arguments.front());
  Invocation I(*this, In.F, Made, Arguments);
  record(Made, nullptr, Arguments);
  if (Made.IsInert)
    return T.False;
  const size_t First = Out.Sites.size();
  recordHandovers(I);
  const size_t End = Out.Sites.size();
  Term Result = Made.Target == NoValue
                    ? callDirectly(I)
                    : callIndirectly(I, operand(In, Made.Target));
  // A model knows which of them run.
  if (I.HasCalledBack)
    Out.Sites.erase(std::next(Out.Sites.begin(), static_cast<ptrdiff_t>(First)),
                    std::next(Out.Sites.begin(), static_cast<ptrdiff_t>(End)));
  return Result;
}

void SymbolicExecutor::record(const Call &Made, const Function *Target,
                              ArrayRef<Term> Arguments, bool IsHandover) {
  if (!isOutermost() || !isAlive())
    return;
  Out.Sites.push_back({&Made, Target, Snapshot{Now.Taken->All, Now.Objects},
                       SmallVector<Term, 4>(Arguments), IsHandover});
  const Frame &In = *Stack.front();
  for (const auto &[Start, Around] : In.Loops)
    if (Start < Made.Position && Made.Position < In.F.Code[Start].B &&
        Around.Rounds != 0 && Around.Test)
      Out.Sites.back().LaterRounds.push_back(Around.Test);
}

void SymbolicExecutor::recordHandovers(const Invocation &I) {
  if (!isOutermost())
    return;
  for (const Callback &Handed : I.Made.Callbacks) {
    const Function *Target = Ctx.Code.resolve(Handed.Id, I.Caller);
    if (!Target)
      continue;
    SmallVector<Term> Arguments;
    for (unsigned P = 0; P < Target->Interface->Parameters.size(); ++P)
      Arguments.push_back(T.parameter(Target->Index, P));
    if (Target->Interface->HasObject) {
      Arguments[0] = T.object();
      Now.Objects.store(Arguments[0], I.value(Handed.Argument));
    }
    record(I.Made, Target, Arguments, /*IsHandover=*/true);
  }
}

bool SymbolicExecutor::callModel(Invocation &I, bool HasBody) {
  std::unique_ptr<Model> &Found = Ctx.FoundModels[&I.Callee];
  if (!Found)
    Found = std::make_unique<Model>(Ctx.Models.find(I.Callee, HasBody));
  const Model &Apply = *Found;
  return Apply && Apply(I);
}

/// How much is known of the result of a call whose body is not.
static UnknownKind unknownKindOf(const Signature &Callee) {
  if (!Callee.InProject)
    return UnknownKind::Derived;
  const bool TakesObjects = any_of(Callee.Parameters, [](const Parameter &P) {
    return P.Type.Kind == Type::Record &&
           !StringRef(P.Type.Name).contains("string");
  });
  return Callee.Result.Kind == Type::Record && !TakesObjects
             ? UnknownKind::Foreign
             : UnknownKind::Unseen;
}

Term SymbolicExecutor::callDirectly(Invocation &I) {
  if (I.Callee.IsUndeclared)
    return callUnknown(I.Callee, I.Arguments, UnknownKind::Undeclared,
                       /*MayStop=*/true);
  const auto Targets = Ctx.Code.targets(I.Made, I.Caller);
  if (callModel(I, !Targets.empty())) {
    for (const Function *Target : Targets)
      record(I.Made, Target, I.Arguments);
    return I.Result ? I.Result : T.False;
  }
  if (Targets.empty())
    return callUnknown(I.Callee, I.Arguments, unknownKindOf(I.Callee));
  return enter(*Targets.front(), I.Made, I.Arguments);
}

Term SymbolicExecutor::callIndirectly(Invocation &I, Term Address) {
  auto Targets = Ctx.Code.targets(I.Made, I.Caller);
  if (callModel(I, !Targets.empty()))
    return I.Result ? I.Result : T.False;
  if (Address->is(Op::Function))
    if (const Function *Known = Ctx.Code.resolve(Address->Value, I.Caller))
      Targets = {Known};

  const auto TestFor = [&](const Function *Target) {
    return T.binary(I.Made.IsAnyInSlot ? Op::Equal : Op::Identical, Address,
                    T.function(Target->Interface->Id));
  };
  const bool AreMany = Targets.size() > budget::MaxEnteredTargets;
  erase_if(Targets,
           [&](const Function *One) { return TestFor(One)->isFalse(); });
  auto Tests = to_vector(map_range(Targets, TestFor));
  if (AreMany) {
    for (const auto &[Target, Test] : zip_equal(Targets, Tests))
      where(Test, T.False, [&] {
        record(I.Made, Target, argumentsFor(I, *Target));
        return T.False;
      });
    return callUnknown(I.Callee, I.Arguments, unknownKindOf(I.Callee));
  }
  // With nothing else in the slot, no value may depend on a call that is not
  // made: the assumption against it can be lost when a path is widened.
  if (I.Made.IsAnyInSlot && !Tests.empty()) {
    Term IsAny = T.False;
    for (Term Test : Tests)
      IsAny = T.either(IsAny, Test);
    assume(IsAny);
    Tests.back() = T.True;
  }
  return enterFirst(I, Targets, Tests);
}

SmallVector<Term, 8> SymbolicExecutor::argumentsFor(const Invocation &I,
                                                    const Function &Target) {
  // A closure may stand for a plain function, and the reverse.
  SmallVector<Term, 8> Arguments(I.Arguments);
  if (Target.Interface->HasObject && !I.Callee.HasObject)
    Arguments.insert(Arguments.begin(), T.object());
  if (!Target.Interface->HasObject && I.Callee.HasObject)
    Arguments.erase(Arguments.begin());
  return Arguments;
}

Term SymbolicExecutor::enterFirst(const Invocation &I,
                                  ArrayRef<const Function *> Targets,
                                  ArrayRef<Term> Tests) {
  if (!isAlive())
    return T.False;
  if (Targets.empty())
    return callUnknown(I.Callee, I.Arguments, unknownKindOf(I.Callee));
  const Function &Target = *Targets.front();
  Term Test = decide(Tests.front());
  State Other = split(Test);
  Term Then =
      isAlive() ? enter(Target, I.Made, argumentsFor(I, Target)) : T.False;
  std::swap(Now, Other);
  Term Else = enterFirst(I, Targets.drop_front(), Tests.drop_front());
  join(std::move(Other));
  return T.choice(Test, Then, Else);
}

Term SymbolicExecutor::where(Term Condition, Term Otherwise,
                             function_ref<Term()> Action) {
  State Elsewhere = split(Condition);
  Term Result = isAlive() ? Action() : Otherwise;
  join(std::move(Elsewhere));
  return T.choice(Condition, Result, Otherwise);
}

Term SymbolicExecutor::runInPlace(const Function &Target,
                                  ArrayRef<Term> Arguments,
                                  unsigned Allowance) {
  State Before = Now;
  if (Term Result = run(Target, Arguments, Out.Steps + Allowance))
    return Result;
  Now = std::move(Before);
  return nullptr;
}

Term SymbolicExecutor::apply(const Summary &Callee, ArrayRef<Term> Arguments) {
  const Memory OnEntry = Now.Objects;
  TermImporter Importer(T, Callee.T);
  const auto Import = [&](Term Foreign) {
    return Importer(Foreign, [&](const Node &Place) {
      if (Place.is(Op::Contents))
        return OnEntry.load(Place[0]);
      const unsigned Index = Terms::parameterIndex(&Place);
      return Index < Arguments.size() ? Arguments[Index]
                                      : T.unknown(UnknownKind::Derived);
    });
  };
  SmallDenseSet<Term> Done;
  for (const auto &[Value, Why] : Callee.Escapes)
    forgetPointees(Import(Value), Why, {}, Done);
  if (Callee.ForgetsGlobals)
    forgetGlobals();
  for (const auto &[Address, Value] : Callee.Writes) {
    Term Own = Import(Address);
    Now.Objects.store(Own, Import(Value));
  }
  for (const auto &[Size, Where] : Callee.Reads)
    if (Term Own = Import(Size); Own->is(Op::Source))
      Out.Reads.push_back({Own, Where});
  for (Term Conjunct : conjunctsOf(Import(Callee.Returns)))
    assume(Conjunct);
  return Import(Callee.Result);
}

/// A summary knows neither the literals that a function is given, such as the
/// case of a large switch, nor the closures.
static bool gainsFromArguments(const Call &Made, ArrayRef<Term> Arguments) {
  return !Made.Callbacks.empty() ||
         any_of(Arguments, [](Term One) { return One->is(Op::Function); }) ||
         (!Arguments.empty() &&
          all_of(Arguments, [](Term One) { return One->isConstant(); }));
}

Term SymbolicExecutor::enter(const Function &Target, const Call &Made,
                             ArrayRef<Term> Arguments) {
  record(Made, &Target, Arguments);
  const auto Active =
      count_if(Stack, [&](const Frame *In) { return &In->F == &Target; });
  const Program &Code = Ctx.Code;
  // Its summary may be waiting for the one that is being made.
  const bool IsRecursive =
      IsCallee && Code.rank(Target) >= Code.rank(Stack.front()->F);
  const bool IsAccessor = Code.weight(Target) <= budget::AccessorWeight;
  const unsigned Left =
      Stack.back()->StepLimit - std::min(Stack.back()->StepLimit, Out.Steps);

  Term Result = nullptr;
  UnknownKind Why = UnknownKind::Unseen;
  if (Target.IsBroken) {
    Why = UnknownKind::Undeclared;
  } else if (IsRecursive) {
    if (Active <= budget::MaxRecursionDepth)
      Result = runInPlace(Target, Arguments,
                          std::min(Left / 2, budget::InPlaceSteps));
  } else {
    if (Active <= budget::MaxRecursionDepth &&
        (IsAccessor || (!isLong() && (Ctx.Callees.of(Target).isCheap() ||
                                      gainsFromArguments(Made, Arguments)))))
      Result = runInPlace(Target, Arguments, std::min(Left, budget::CallSteps));
    if (!Result && Ctx.Callees.of(Target).Returns)
      Result = apply(Ctx.Callees.of(Target), Arguments);
    Why = UnknownKind::Skipped;
  }
  forgetVariadic(*Target.Interface, *Made.Callee, Arguments);
  return Result ? Result
                : callUnknown(*Target.Interface, Arguments, Why,
                              Code.mayStop(Target));
}

void SymbolicExecutor::forgetGlobals() {
  Out.ForgetsGlobals = true;
  for (Term Object : Out.Table.Objects)
    if (Object->is(Op::Global))
      Now.Objects.store(Object, T.unknown(UnknownKind::Derived));
}

void SymbolicExecutor::forgetVariadic(const Signature &Defined,
                                      const Signature &Called,
                                      ArrayRef<Term> Arguments) {
  if (Defined.Id != Called.Id)
    return;
  SmallDenseSet<Term> Done;
  for (const auto &[Declared, Argument] : drop_begin(
           zip(Called.Parameters, Arguments),
           std::min(Defined.Parameters.size(), Called.Parameters.size())))
    if (Declared.Type.IsMutable)
      forget(Argument, UnknownKind::Derived, {}, Done);
}

Term SymbolicExecutor::callUnknown(const Signature &Callee,
                                   ArrayRef<Term> Arguments, UnknownKind Why,
                                   bool MayStop) {
  const auto Passed = zip(Callee.Parameters, Arguments);
  SmallVector<Term, 8> Inputs;
  bool Writes = false;
  for (const auto &[Declared, Argument] : Passed) {
    const Type &Ty = Declared.Type;
    Writes |= Ty.IsMutable;
    if (!Ty.IsReference)
      Inputs.push_back(Argument);
    if (Ty.IsReference || Ty.Kind == Type::Pointer)
      Inputs.push_back(Now.Objects.load(Argument->is(Op::Member) &&
                                                !(*Argument)[1]->is(Op::Name)
                                            ? (*Argument)[0]
                                            : Argument));
  }
  const bool MayGuard = Why >= UnknownKind::Opaque;
  const ArrayRef<Term> Dependencies = MayGuard ? Inputs : ArrayRef<Term>();
  const UnknownKind WhyWritten = MayGuard ? Why : UnknownKind::Derived;

  if (MayStop) {
    SmallVector<Term, 8> Tested(Dependencies);
    // It may be called to stop, once a test has failed.
    if (Why >= UnknownKind::Unseen && Why != UnknownKind::Skipped && isAlive())
      Tested.push_back(Now.Taken->Last);
    assume(T.truth(T.unknown(Why, Tested)));
  }

  SmallDenseSet<Term> Done;
  for (const auto &[Declared, Argument] : Passed) {
    const Type &Ty = Declared.Type;
    // What a library's constant structure points to is constant as a rule.
    const bool IsIndirect =
        Ty.IsReference || (Ty.Kind == Type::Pointer && Callee.InProject);
    if (Ty.IsMutable)
      forget(Argument, WhyWritten, Dependencies, Done);
    else if (IsIndirect || Ty.Kind != Type::Pointer)
      forgetPointees(IsIndirect ? Now.Objects.load(Argument) : Argument,
                     WhyWritten, Dependencies, Done);
  }
  if (Callee.InProject)
    forgetGlobals();

  // Asking the same question twice is taken to give the same answer.
  if (!Writes && !isUnread(Why) &&
      (Callee.HasObject || Callee.Result.IsReference ||
       Callee.Result.Kind == Type::Integer))
    return T.apply(Callee.Name, Why, Inputs);
  return T.unknown(Why, Dependencies);
}

void SymbolicExecutor::forget(Term Address, UnknownKind Why,
                              ArrayRef<Term> Inputs,
                              SmallDenseSet<Term> &Done) {
  if (Address->isConstant() || Address->is(Op::Function) ||
      !Done.insert(Address).second)
    return;
  // A pointer to an element lets the callee write the others, but not resize.
  const bool IsElement =
      Address->is(Op::Member) && !(*Address)[1]->is(Op::Name);
  Term Object = IsElement ? (*Address)[0] : Address;
  Term Old = Now.Objects.load(Object);
  Term New = T.unknown(Why, Inputs);
  if (IsElement)
    New = T.update(New, T.Length, T.select(Old, T.Length));
  Now.Objects.store(Object, New);
  forgetPointees(Old, Why, Inputs, Done);
}

void SymbolicExecutor::forgetPointees(Term Value, UnknownKind Why,
                                      ArrayRef<Term> Inputs,
                                      SmallDenseSet<Term> &Done) {
  walk(Value, [&](Term Part) {
    ++Out.Steps;
    if (Part->isAddress())
      forget(Part, Why, Inputs, Done);
    else if (IsCallee && Part->isPlace() &&
             Part->Size <= budget::MaxAtomTerms &&
             rootOf(Part)->is(Op::Parameter) &&
             Out.Escapes.size() < budget::MaxEscapes)
      Out.Escapes.try_emplace(Part, Why);
    // An address may travel as an integer.
    return Part->is(Op::Update) || Part->is(Op::Choice) ||
           (Part->is(Op::Convert) && (*Part)[0]->isAddress());
  });
}

} // namespace backend_tidy::flow
