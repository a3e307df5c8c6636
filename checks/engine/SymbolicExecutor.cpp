#include "checks/engine/SymbolicExecutor.h"

#include "checks/ir/FieldKey.h"
#include "checks/support/Budget.h"
#include "checks/symbolic/Ranges.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

SymbolicExecutor::SymbolicExecutor(AnalysisContext &Ctx, Execution &Out)
    : Ctx(Ctx), T(Ctx.T), Out(Out),
      Now{new (PathConditions.Allocate<PathCondition>())
              PathCondition{nullptr, T.True, T.True, 0},
          Memory(T, Out.Table)} {}

std::unique_ptr<Execution>
SymbolicExecutor::execute(AnalysisContext &Ctx, const Function &F, Value Last) {
  for (Value At = 0; Last < F.Code.size() && At < Last; ++At)
    if (F.Code[At].Code == Opcode::Loop)
      Last = std::max(Last, F.Code[At].B - 1);

  auto Out = std::make_unique<Execution>();
  SymbolicExecutor(Ctx, *Out).runOnInputs(F, Last);
  return Out;
}

const Execution &SymbolicExecutor::whole(AnalysisContext &Ctx,
                                         const Function &F) {
  if (!Ctx.WholeExecutions.contains(&F))
    Ctx.WholeExecutions[&F] = execute(Ctx, F);
  return *Ctx.WholeExecutions[&F];
}

std::unique_ptr<Execution> SymbolicExecutor::asCallee(AnalysisContext &Ctx,
                                                      const Function &F) {
  auto Out = std::make_unique<Execution>();
  SymbolicExecutor M(Ctx, *Out);
  M.IsCallee = true;
  M.runOnInputs(F, NoValue);
  return Out;
}

void SymbolicExecutor::runOnInputs(const Function &F, Value Last) {
  SmallVector<Term> Arguments;
  for (unsigned I = 0; I < F.Interface->Parameters.size(); ++I)
    Arguments.push_back(T.parameter(F.Index, I));
  Out.Result =
      run(F, Arguments, IsCallee ? budget::SummarySteps : budget::FunctionSteps,
          Last);
  if (isAlive() && Last == NoValue)
    Out.Exit = {Now.Taken->All, Now.Objects};
}

bool SymbolicExecutor::isLong() const {
  return Out.Steps > (IsCallee ? budget::ExactCalleeSteps : budget::ExactSteps);
}

Term SymbolicExecutor::run(const Function &F, ArrayRef<Term> Arguments,
                           unsigned StepLimit, Value Last) {
  Frame In{F, Arguments, StepLimit, T.object(),
           std::vector<Term>(F.Code.size())};
  Stack.push_back(&In);
  // Always taking the first waiting instruction makes every path that leads to
  // it arrive before it runs.
  for (Value At = 0;;) {
    if (!In.Waiting.empty() &&
        (!isAlive() || In.Waiting.begin()->first == At)) {
      auto Arrivals = In.Waiting.extract(In.Waiting.begin());
      At = Arrivals.key();
      // The longest first, so that each is joined with its nearest neighbour.
      std::ranges::stable_sort(Arrivals.mapped(), {}, [](const State &One) {
        return One.Taken->Depth;
      });
      for (State &Arrival : reverse(Arrivals.mapped()))
        join(std::move(Arrival));
    }
    if (!isAlive() || At >= F.Code.size() || At > Last)
      break;
    Out.Steps += 1 + T.spent() - std::exchange(TermsSpent, T.spent());
    if (Out.Steps > StepLimit) {
      if (Stack.size() == 1)
        Out.CutAt = At;
      Now.Taken = nullptr;
      Stack.pop_back();
      return nullptr;
    }
    const unsigned Depth = Now.Taken->Depth;
    const Value Done = std::exchange(At, step(In, At));
    if (Ctx.Explains && isOutermost())
      for (const PathCondition *P = Now.Taken; P && P->Depth > Depth;
           P = P->Before)
        Out.Tests.emplace_back(Done, P->Last);
  }
  Stack.pop_back();
  return Now.Objects.load(In.Result);
}

Term SymbolicExecutor::operand(Frame &In, Value V) {
  // A jump may pass over the declaration of a variable.
  if (!In.Values[V])
    In.Values[V] = In.F.Code[V].Code == Opcode::Allocate
                       ? T.object()
                       : T.unknown(UnknownKind::Derived);
  return In.Values[V];
}

Value SymbolicExecutor::step(Frame &In, Value At) {
  const Instruction &I = In.F.Code[At];
  switch (I.Code) {
  case Opcode::Store:
    Now.Objects.store(operand(In, I.A), operand(In, I.B));
    break;
  case Opcode::Assume:
    assume(T.truth(operand(In, I.A)));
    break;
  case Opcode::Once:
    if (!isOutermost())
      wait(In, I.B, split(T.False));
    break;
  case Opcode::Jump:
    wait(In, I.B, split(T.False));
    break;
  case Opcode::Branch:
    wait(In, I.B, split(T.truth(operand(In, I.A))));
    break;
  case Opcode::Loop:
    In.Loops.insert_or_assign(At, Loop{Now.Objects, Out.Steps});
    break;
  case Opcode::Test:
    testLoop(In, I);
    break;
  case Opcode::Repeat:
    return repeatLoop(In, At);
  case Opcode::Return:
    if (I.A != NoValue)
      Now.Objects.store(In.Result, operand(In, I.A));
    wait(In, In.F.Code.size(), split(T.False));
    break;
  case Opcode::Stop:
    Now.Taken = nullptr;
    break;
  default:
    In.Values[At] = compute(In, I);
  }
  return At + 1;
}

/// A field of an object that a library has made is as free as an input. One
/// that a library may only have changed is not: its guard would be forgotten.
static Term asInput(Terms &T, Term Field) {
  if (!Field->is(Op::Select) || !(*Field)[0]->is(Op::Contents))
    return Field;
  Term Root = rootOf(Field);
  return Root->is(Op::Unknown) && Root->Why == UnknownKind::Derived
             ? T.select(
                   T.apply("(a library's)", UnknownKind::Foreign, (*Field)[0]),
                   (*Field)[1])
             : Field;
}

/// A large odd factor makes a hash or a random number. That is no size, and no
/// solver undoes it.
static bool scrambles(Term Factor) {
  constexpr int64_t Large = int64_t{1} << 24;
  return Factor->isConstant() && Factor->Value % 2 != 0 &&
         (Factor->Value > Large || Factor->Value < -Large);
}

Term SymbolicExecutor::compute(Frame &In, const Instruction &I) {
  Term A = I.A == NoValue ? nullptr : operand(In, I.A);
  Term B = I.B == NoValue ? nullptr : operand(In, I.B);
  switch (I.Code) {
  case Opcode::Constant:
    return T.constant(I.Immediate);
  case Opcode::Argument:
    if (static_cast<size_t>(I.Immediate) < In.Arguments.size())
      return In.Arguments[I.Immediate];
    return T.unknown(UnknownKind::Derived);
  case Opcode::Allocate:
    return T.object();
  case Opcode::Global:
    return T.global(In.F.Names[I.Immediate]);
  case Opcode::Function:
    return T.function(I.Immediate);
  case Opcode::Undeclared: {
    SmallVector<Term, 2> Operands{A, B};
    erase(Operands, nullptr);
    return T.unknown(UnknownKind::Undeclared, Operands);
  }
  case Opcode::Field:
    dereference(A);
    return T.member(A, T.name(In.F.Names[I.Immediate]));
  case Opcode::Element:
    return T.member(A, B);
  case Opcode::Offset:
    return T.offset(A, B);
  case Opcode::Load:
    return Now.Objects.load(A);
  case Opcode::Convert:
    return T.convert(A, I.Width);
  case Opcode::Binary:
    return I.Operator == Op::Mul && (scrambles(A) || scrambles(B))
               ? T.unknown(UnknownKind::Derived)
               : T.binary(I.Operator, A, B);
  case Opcode::Source:
    return T.source(asInput(T, A));
  case Opcode::Call:
    return call(In, In.F.Calls[I.Immediate]);
  default:
    return T.unknown(UnknownKind::Derived);
  }
}

Term SymbolicExecutor::decide(Term Condition) const {
  if (Condition->isConstant())
    return Condition;
  Term Opposite = T.negate(Condition);
  const std::optional<Bound> Asked = boundIn(Condition);
  std::optional<Bound> Known;
  const PathCondition *P = Now.Taken;
  for (unsigned I = 0; P && I < budget::RememberedConditions;
       ++I, P = P->Before) {
    if (P->Last == Condition)
      return T.True;
    if (P->Last == Opposite)
      return T.False;
    if (!Asked || P->Bounded != Asked->Number)
      continue;
    const ConstantRange Allowed = boundIn(P->Last)->Allowed;
    Known = {Asked->Number,
             Known ? Known->Allowed.intersectWith(Allowed) : Allowed};
    if (Asked->Allowed.contains(Known->Allowed))
      return T.True;
    if (Asked->Allowed.inverse().contains(Known->Allowed))
      return T.False;
  }
  return Condition;
}

void SymbolicExecutor::assume(Term Condition) {
  if (!isAlive())
    return;
  Condition = decide(Condition);
  if (Condition->isFalse())
    Now.Taken = nullptr;
  else if (!Condition->isTrue())
    Now.Taken = new (PathConditions.Allocate<PathCondition>())
        PathCondition{Now.Taken, Condition, T.both(Now.Taken->All, Condition),
                      Now.Taken->Depth + 1, boundedBy(Condition)};
}

/// Only a class's own pointers are worth a condition: it tells an object in use
/// from one that its constructor has left blank.
void SymbolicExecutor::dereference(Term Pointer) {
  if (FieldKey::parse(T.keyOf(Pointer)).hasClass())
    assume(T.truth(Pointer));
}

SymbolicExecutor::State SymbolicExecutor::split(Term Condition) {
  const PathCondition *Before = Now.Taken;
  assume(T.negate(Condition));
  State Otherwise = Now;
  Now.Taken = Before;
  assume(Condition);
  return Otherwise;
}

void SymbolicExecutor::wait(Frame &In, Value At, State Waiter) const {
  if (Waiter.Taken)
    In.Waiting[At].push_back(std::move(Waiter));
}

void SymbolicExecutor::join(State Other) {
  if (!Other.Taken)
    return;
  if (!isAlive()) {
    Now = std::move(Other);
    return;
  }
  // What the paths passed since they parted tells them apart.
  const PathCondition *Own = Now.Taken;
  const PathCondition *Theirs = Other.Taken;
  Term OwnPart = T.True;
  Term TheirPart = T.True;
  while (Own != Theirs) {
    const bool OwnIsLonger = Own->Depth > Theirs->Depth;
    const PathCondition *&Longer = OwnIsLonger ? Own : Theirs;
    Term &Part = OwnIsLonger ? OwnPart : TheirPart;
    Part = T.both(Longer->Last, Part);
    Longer = Longer->Before;
  }
  const bool TheirsIsSimpler = OwnPart->is(Op::And) && !TheirPart->is(Op::And);
  Now.Objects.merge(TheirsIsSimpler ? T.negate(TheirPart) : OwnPart,
                    Other.Objects);
  Now.Taken = Own;
  assume(T.either(OwnPart, TheirPart));
}

} // namespace backend_tidy::flow
