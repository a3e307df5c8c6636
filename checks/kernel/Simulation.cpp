// All invocations go in step. Those that wait at the earliest instruction run
// next, so that they meet again wherever the shader's constructs merge.
#include "checks/kernel/Simulation.h"

#include "checks/kernel/SharedMemory.h"
#include "checks/support/Budget.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using spv::BuiltIn;

namespace backend_tidy::kernel {

static_assert(Invocations().size() == budget::MaxInvocations);

Taint taintOf(size_t Parameter) {
  return Taint{1} << std::min<size_t>(Parameter, countr_zero(IsData) - 1);
}

namespace {

class Simulation {
public:
  Simulation(const Program &Whole, const Scenario &Given)
      : Whole(Whole), Given(Given), Count(Whole.invocations()),
        Registers(Whole.Registers), Shared(Whole), Parted(Count) {
    Registers[Unknown].DependsOn = IsUnknown;
    Registers[BufferWord] = {.DependsOn = IsData, .Common = 1};
    for (const Input &One : Whole.Inputs)
      Registers[One.Into] = valueOf(One);
    for (uint32_t One = 0; One < Count; ++One)
      Alive.set(One);
    Waiting[0] = Alive;
  }

  Observations run() {
    while (!Waiting.empty() && Out.IsFinished) {
      auto Next = Waiting.extract(Waiting.begin());
      activate(Next.mapped());
      std::optional<uint32_t> At = Next.key();
      while (At && (Waiting.empty() || *At < Waiting.begin()->first) &&
             (Out.IsFinished = ++Steps < budget::MaxKernelSteps))
        At = step(*At);
      if (At)
        Waiting[*At] |= Mask;
    }
    return std::move(Out);
  }

private:
  [[nodiscard]] uint32_t localId(uint32_t One, uint32_t Axis) const {
    for (uint32_t Before = 0; Before < Axis; ++Before)
      One /= Whole.LocalSize[Before];
    return One % Whole.LocalSize[Axis];
  }

  [[nodiscard]] uint32_t globalId(uint32_t One, uint32_t Axis = 0) const {
    return localId(One, Axis) +
           (Axis == 0 ? Given.Group * Whole.LocalSize[0] : 0);
  }

  [[nodiscard]] std::optional<uint64_t> builtIn(const Input &Wanted,
                                                uint32_t One) const {
    switch (static_cast<BuiltIn>(Wanted.Value)) {
    case BuiltIn::LocalInvocationId:
      return localId(One, Wanted.Axis);
    case BuiltIn::GlobalInvocationId:
      return globalId(One, Wanted.Axis);
    case BuiltIn::LocalInvocationIndex:
      return One;
    case BuiltIn::WorkgroupId:
      return Wanted.Axis == 0 ? Given.Group : 0;
    case BuiltIn::NumWorkgroups:
      return Wanted.Axis == 0 ? 2 : 1;
    case BuiltIn::SubgroupSize:
      return SubgroupSize;
    case BuiltIn::NumSubgroups:
      return divideCeil(Count, SubgroupSize);
    case BuiltIn::SubgroupId:
      return One / SubgroupSize;
    case BuiltIn::SubgroupLocalInvocationId:
      return One % SubgroupSize;
    default:
      return std::nullopt;
    }
  }

  [[nodiscard]] Lanes valueOf(const Input &One) const {
    if (One.Kind == Input::Constant)
      return {.Common = One.Value};
    if (One.Kind == Input::Parameter)
      return {.DependsOn = taintOf(One.Value),
              .Common = Given.Parameters[One.Value]};
    if (!builtIn(One, 0))
      return {IsUnknown};
    Lanes Made{.Common = *builtIn(One, 0)};
    for (uint32_t Invocation = 0; Invocation < Count; ++Invocation)
      Made.Each.push_back(*builtIn(One, Invocation));
    Made.IsUniform = all_equal(Made.Each);
    return Made;
  }

  void activate(const Invocations &Which) {
    if (std::exchange(Mask, Which) == Which)
      return;
    Active.clear();
    for (uint32_t One = 0; One < Count; ++One)
      if (Mask[One])
        Active.push_back(One);
    Steps += Count / budget::InvocationsInAStep;
  }

  /// \p ValueFor gives nothing for a value that is undefined.
  template <class Function>
  void set(Lanes &Target, bool IsTemporary, Taint DependsOn, bool IsUniform,
           const Function &ValueFor) {
    const bool Replaces = IsTemporary || Mask == Alive;
    Target.DependsOn = DependsOn | (Replaces ? 0 : Target.DependsOn);
    if (!Target.isKnown())
      return;
    const auto Get = [&](uint32_t One) {
      const std::optional<uint64_t> Value = ValueFor(One);
      Target.DependsOn |= Value ? 0 : IsUnknown;
      return Value.value_or(0);
    };
    if (IsUniform && Replaces) {
      Target.Common = Get(Active.front());
      Target.IsUniform = true;
      return;
    }
    Target.spread(Count);
    for (const uint32_t One : Active)
      Target.Each[One] = Get(One);
    Steps += Active.size() / budget::InvocationsInAStep;
  }

  template <class Function>
  void setResult(const Instruction &I, Taint DependsOn, bool IsUniform,
                 const Function &ValueFor) {
    if (I.Result != Unknown)
      set(Registers[I.Result], I.IsTemporary, DependsOn, IsUniform, ValueFor);
  }

  [[nodiscard]] bool isUniform(const Lanes &Value) const {
    return Value.IsUniform || all_of(Active, [&](uint32_t One) {
             return Value[One] == Value[Active.front()];
           });
  }

  /// Returns where the active invocations go on, unless they have parted or
  /// returned.
  std::optional<uint32_t> step(uint32_t At) {
    const Instruction &I = Whole.Code[At];
    const Lanes &A = Registers[I.A];
    const Lanes &B = Registers[I.B];
    if (At >= GuessedUntil)
      GuessedUntil = 0;
    switch (I.Code) {
    case Opcode::Copy:
      setResult(I, A.DependsOn, isUniform(A),
                [&](uint32_t One) { return A[One]; });
      break;
    case Opcode::Compute:
      if (I.IsTest)
        noteTest(I);
      setResult(I, A.DependsOn | B.DependsOn, A.IsUniform && B.IsUniform,
                [&](uint32_t One) { return compute(I, A[One], B[One]); });
      break;
    case Opcode::Select: {
      const Lanes &C = Registers[I.C];
      setResult(I, A.DependsOn | B.DependsOn | C.DependsOn,
                A.IsUniform && B.IsUniform && C.IsUniform,
                [&](uint32_t One) { return A[One] != 0 ? B[One] : C[One]; });
      break;
    }
    case Opcode::Elect:
      setResult(I, 0, /*IsUniform=*/false, [&](uint32_t One) {
        return *lower_bound(Active, One - One % SubgroupSize) == One;
      });
      break;
    case Opcode::LoadIndexed:
      loadIndexed(I);
      break;
    case Opcode::StoreIndexed:
      storeIndexed(I);
      break;
    case Opcode::LoadShared:
    case Opcode::StoreShared:
    case Opcode::ForgetShared:
      useShared(I);
      break;
    case Opcode::AccessBuffer:
      noteEvent(
          {.By = &I, .IsIndexedById = isGlobalId(A), .LastId = lastActiveId()});
      break;
    case Opcode::Barrier:
      arrive(I);
      break;
    case Opcode::SubgroupBarrier:
      Shared.passSubgroupBarrier();
      break;
    case Opcode::Jump:
      return I.First;
    case Opcode::Branch:
      return branch(I, At);
    case Opcode::Return:
      Alive &= ~Mask;
      return std::nullopt;
    }
    return At + 1;
  }

  /// The register that \p One means, or the unknown one.
  [[nodiscard]] Register indexed(const Instruction &I, uint32_t One) const {
    const Lanes &Index = Registers[I.A];
    return Index.isKnown() && Index[One] < I.Count ? I.First + Index[One]
                                                   : Unknown;
  }

  void loadIndexed(const Instruction &I) {
    const bool IsOne = Registers[I.A].IsUniform;
    Taint DependsOn = Registers[I.A].DependsOn;
    for (const uint32_t One : ArrayRef(Active).take_front(IsOne ? 1 : Count))
      DependsOn |= Registers[indexed(I, One)].DependsOn;
    setResult(I, DependsOn,
              IsOne && Registers[indexed(I, Active.front())].IsUniform,
              [&](uint32_t One) { return Registers[indexed(I, One)][One]; });
  }

  void storeIndexed(const Instruction &I) {
    const Lanes &Index = Registers[I.A];
    const Lanes &Value = Registers[I.B];
    const Taint DependsOn = Index.DependsOn | Value.DependsOn;
    if (!Index.isKnown()) {
      for (Lanes &Each : MutableArrayRef(Registers).slice(I.First, I.Count))
        Each.DependsOn = IsUnknown;
    } else if (isUniform(Index)) {
      if (const Register Target = indexed(I, Active.front()); Target != Unknown)
        set(Registers[Target], /*IsTemporary=*/false, DependsOn,
            Value.IsUniform, [&](uint32_t One) { return Value[One]; });
    } else {
      for (const uint32_t One : Active) {
        Lanes &Target = Registers[indexed(I, One)];
        Target.spread(Count);
        Target.Each[One] = Value[One];
        Target.DependsOn |= DependsOn;
      }
    }
  }

  void useShared(const Instruction &I) {
    const Lanes &Index = Registers[I.A];
    const Lanes &Value = Registers[I.B];
    const bool Loads = I.Code == Opcode::LoadShared;
    // Parameters are chosen freely, and the host may never pass those that make
    // two addresses meet.
    const bool IsEvidence = Index.DependsOn == 0 && GuessedUntil == 0 &&
                            I.Code != Opcode::ForgetShared;
    Taint DependsOn = Index.DependsOn;
    Steps += Active.size() / budget::InvocationsInAStep;
    if (!Index.isKnown() && !Loads)
      for (uint32_t Cell = I.First; Cell < I.First + I.Count; ++Cell)
        Shared[Cell].DependsOn = IsUnknown;
    for (const uint32_t One : Active) {
      if (!Index.isKnown() || Index[One] >= I.Count) {
        if (IsEvidence && !std::exchange(IsUndefined, true))
          Out.Overrun = &I;
        DependsOn |= IsUnknown;
        continue;
      }
      const uint32_t Position = I.First + Index[One];
      SharedMemory::Cell &Cell = Shared[Position];
      const bool Changes =
          ((Cell.DependsOn | Value.DependsOn) & IsUnknown) == 0 &&
          Cell.Value != Value[One];
      if (const Race::Use *Other = !IsEvidence ? nullptr
                                   : Loads
                                       ? Shared.read(Cell, {&I, One})
                                       : Shared.write(Cell, {&I, One}, Changes))
        noteRace({*Other, {&I, One}, Position});
      DependsOn |= Cell.DependsOn;
      if (!Loads) {
        Cell.Value = Value[One];
        Cell.DependsOn = Index.DependsOn | Value.DependsOn;
      }
    }
    setResult(I, DependsOn, Index.IsUniform,
              [&](uint32_t One) { return Shared[I.First + Index[One]].Value; });
  }

  [[nodiscard]] const Location &placeOf(const Instruction *I) const {
    return Whole.Sites[I->Site].Where;
  }

  void noteRace(Race Found) {
    if (IsUndefined ||
        std::exchange(LastRace, {Found.Earlier.By, Found.Later.By}) == LastRace)
      return;
    if (std::pair(placeOf(Found.Later.By).Line, Found.Later.By) <
        std::pair(placeOf(Found.Earlier.By).Line, Found.Earlier.By))
      std::swap(Found.Earlier, Found.Later);
    Out.Races.emplace(placeOf(Found.Later.By), Found);
  }

  [[nodiscard]] bool isGlobalId(const Lanes &Value) const {
    return Value.isKnown() && Whole.LocalSize[0] > 1 &&
           (Value.DependsOn & IsData) == 0 && all_of(Active, [&](uint32_t One) {
             return Value[One] == globalId(One);
           });
  }

  [[nodiscard]] uint32_t lastActiveId() const {
    return globalId(*max_element(Active, [&](uint32_t Left, uint32_t Right) {
      return localId(Left, 0) < localId(Right, 0);
    }));
  }

  void noteEvent(const IdEvent &Seen) {
    if (Out.Events.size() < budget::MaxKernelEvents)
      Out.Events.push_back(Seen);
  }

  void noteTest(const Instruction &I) {
    const bool IdIsLeft = !Registers[I.A].IsUniform;
    const Lanes &Id = Registers[IdIsLeft ? I.A : I.B];
    const Lanes &Bound = Registers[IdIsLeft ? I.B : I.A];
    const size_t Parameter = countr_zero(Bound.DependsOn);
    if (Id.IsUniform || Id.DependsOn != 0 || !Bound.IsUniform ||
        !has_single_bit(Bound.DependsOn) ||
        Parameter >= Given.Parameters.size() ||
        Bound.DependsOn >= taintOf(Invocations().size()) ||
        Bound.Common != Given.Parameters[Parameter] || !isGlobalId(Id))
      return;
    const auto AnswerFor = [&](uint64_t Tried) {
      return IdIsLeft ? compute(I, Tried, Bound.Common)
                      : compute(I, Bound.Common, Tried);
    };
    noteEvent({&I, Parameter, AnswerFor(Bound.Common) == AnswerFor(0)});
  }

  void arrive(const Instruction &Barrier) {
    Shared.passBarrier();
    if (Active.size() == Count)
      return;
    IsUndefined = true;
    Invocations Missing;
    for (uint32_t One = 0; One < Count; ++One)
      Missing[One] = !Mask[One];
    const auto &[Branch, Cause] = Parted[*find_if(
        seq(Count), [&](uint32_t One) { return Missing[One]; })];
    Out.Divergences.try_emplace(
        placeOf(&Barrier), &Barrier,
        Divergence{Missing, (Missing & Alive).none(), Branch, Cause});
  }

  /// Passes over the instructions in a range, which may or may not run.
  void skip(uint32_t First, uint32_t End) {
    if (First < End &&
        any_of(
            ArrayRef(Whole.Code).slice(First, End - First),
            [](const Instruction &I) { return I.Code == Opcode::Barrier; }))
      Shared.passBarrier();
  }

  /// Ends a loop before its time, with all that it changes unknown.
  uint32_t leave(const Instruction &Test) {
    for (const Instruction &I :
         ArrayRef(Whole.Code).slice(*Test.Loop, Test.Merge - *Test.Loop)) {
      Registers[I.Result].DependsOn |= IsUnknown;
      if (I.Code == Opcode::StoreIndexed)
        for (Lanes &Each : MutableArrayRef(Registers).slice(I.First, I.Count))
          Each.DependsOn |= IsUnknown;
    }
    skip(*Test.Loop, Test.Merge);
    Rounds.erase(&Test);
    return Test.Merge;
  }

  /// All invocations take the same arm, so a guess parts none of them.
  uint32_t guess(const Instruction &I, uint32_t At) {
    if (I.Loop)
      return leave(I);
    const auto [Near, Far] = std::minmax(I.First, I.Count);
    if (const Instruction &Arm = Whole.Code[Near];
        Given.TakesJumps && Arm.Code == Opcode::Jump && Arm.First > I.Merge)
      return Near;
    skip(At, Far);
    return Far;
  }

  std::optional<uint32_t> branch(const Instruction &I, uint32_t At) {
    const Lanes &Condition = Registers[I.A];
    // What data chooses need not be what several invocations do at once.
    if ((Condition.DependsOn & (IsUnknown | IsData)) != 0)
      GuessedUntil = std::max(GuessedUntil, I.Merge);
    if (!Condition.isKnown())
      return guess(I, At);
    if (isUniform(Condition)) {
      const uint32_t Target = Condition[Active.front()] ? I.First : I.Count;
      if (I.Loop && Target == I.Merge)
        Rounds.erase(&I);
      else if (I.Loop && Condition.DependsOn != 0 &&
               ++Rounds[&I] > budget::MaxKernelRounds)
        return leave(I);
      return Target;
    }
    for (const uint32_t One : Active) {
      Waiting[Condition[One] ? I.First : I.Count].set(One);
      Parted[One] = {&I, Condition.DependsOn};
    }
    return std::nullopt;
  }

  const Program &Whole;
  const Scenario &Given;
  const uint32_t Count;
  std::vector<Lanes> Registers;
  SharedMemory Shared;

  Invocations Alive, Mask;
  std::vector<uint32_t> Active; ///< Those in the mask, in order.
  std::map<uint32_t, Invocations> Waiting;
  /// For each invocation, the last branch that has parted it from others.
  std::vector<std::pair<const Instruction *, Taint>> Parted;
  DenseMap<const Instruction *, unsigned> Rounds;
  uint32_t GuessedUntil = 0;
  /// Once the behaviour is, a race says nothing.
  bool IsUndefined = false;
  std::pair<const Instruction *, const Instruction *> LastRace;
  uint64_t Steps = 0;
  Observations Out;
};

} // namespace

Observations simulate(const Program &Whole, const Scenario &Given) {
  return Simulation(Whole, Given).run();
}

} // namespace backend_tidy::kernel
