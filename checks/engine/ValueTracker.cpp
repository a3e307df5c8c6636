#include "checks/engine/ValueTracker.h"

#include "checks/support/Budget.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy::flow {

/// The state of one call of follow().
struct ValueTracker::Walk {
  const Function &F;
  Uses VagueUses;
  Effect Out = {};
  std::set<Holder> Seen = {};
  std::vector<Holder> Work = {};

  void note(const Holder &From, Uses Found) {
    Out.Found |= From.IsVague ? Found & VagueUses : Found;
  }
  void add(const Holder &One) {
    if (One.By && One.By->Length > budget::MaxRouteSteps)
      Out.Found |= Escapes;
    else if (Seen.insert(One).second)
      Work.push_back(One);
  }
};

const ValueTracker::Route *ValueTracker::route(StringRef Step,
                                               const Route *Rest) {
  return &Routes
              .try_emplace({Step, Rest},
                           Route{Step, Rest, Rest ? Rest->Length + 1 : 1})
              .first->second;
}

static bool startsWith(const ValueTracker::Route *By, StringRef Step) {
  return By && By->Step == Step;
}

/// The step to an element whose index is no constant.
constexpr StringLiteral AnyElement = "[]";

/// A step for each of the first elements, which often have roles of their own.
static StringRef stepToElement(const Instruction &Index) {
  constexpr StringLiteral Steps = "[0][1][2][3][4][5][6][7]";
  constexpr size_t Width = 3;
  return Index.Code == Opcode::Constant &&
                 static_cast<uint64_t>(Index.Immediate) < Steps.size() / Width
             ? Steps.substr(Index.Immediate * Width, Width)
             : StringRef(AnyElement);
}

/// The instruction that gives \p V, before any conversion.
static const Instruction &bare(const Function &F, Value V) {
  while (F.Code[V].Code == Opcode::Convert)
    V = F.Code[V].A;
  return F.Code[V];
}

/// An array in an object is subscripted through the address of its first
/// element.
static bool isSubscriptOfArray(const Function &F, const Instruction &I) {
  return I.Code == Opcode::Offset && F.Code[I.A].Code == Opcode::Element;
}

/// For an instruction that gives the address of a part of an object: that
/// object, and the step to the part.
static std::pair<Value, StringRef> partOf(const Function &F,
                                          const Instruction &I) {
  if (I.Code == Opcode::Field)
    return {I.A, F.Names[I.Immediate]};
  return {isSubscriptOfArray(F, I) ? F.Code[I.A].A : I.A,
          stepToElement(bare(F, I.B))};
}

const ValueTracker::UserLists &ValueTracker::usersIn(const Function &F) {
  const auto [Entry, IsNew] = Users.try_emplace(&F, F.Code.size());
  UserLists &Lists = Entry->second;
  if (!IsNew)
    return Lists;
  for (const auto [At, I] : enumerate(F.Code)) {
    if (I.Code == Opcode::Call)
      for (const Value Argument : F.Calls[I.Immediate].Arguments)
        Lists[Argument].push_back(At);
    else if (I.A != NoValue)
      Lists[isSubscriptOfArray(F, I) ? partOf(F, I).first : I.A].push_back(At);
    if (I.Code == Opcode::Store || I.Code == Opcode::Undeclared)
      if (I.B != NoValue)
        Lists[I.B].push_back(At);
  }
  return Lists;
}

void ValueTracker::toUser(Walk &Now, const Holder &From, Value User) {
  const Instruction &I = Now.F.Code[User];
  const auto Pass = [&](const Route *By, bool IsVague = false) {
    Now.add({User, By, 0, From.IsVague || IsVague});
  };
  const Route *Target = startsWith(From.By, Pointee) ? From.By->Rest : nullptr;
  switch (I.Code) {
  case Opcode::Convert:
    return Pass(From.By);
  case Opcode::Offset:
    if (!isSubscriptOfArray(Now.F, I)) {
      const Instruction &Distance = bare(Now.F, I.B);
      const bool Moves =
          Distance.Code != Opcode::Constant || Distance.Immediate != 0;
      Now.note(From, Moves && !From.By ? Indexed : 0);
      return Pass(From.By, Moves && From.By);
    }
    [[fallthrough]];
  case Opcode::Element:
  case Opcode::Field: {
    const StringRef Step = partOf(Now.F, I).second;
    if (!From.By)
      Pass(nullptr);
    else if (Target && Target->Step == Step)
      Pass(route(Pointee, Target->Rest), Step == AnyElement);
    else if (Target && Target->Step.starts_with("[") && Step.starts_with("[") &&
             is_contained({Step, Target->Step}, AnyElement))
      Pass(route(Pointee, Target->Rest), /*IsVague=*/true);
    return;
  }
  case Opcode::Load:
    if (!From.By)
      Now.note(From, Read);
    else if (From.By->Step == Pointee)
      Pass(Target);
    return;
  case Opcode::Store:
    if (I.B == From.At)
      Now.add({I.A, route(Pointee, From.By), 1, From.IsVague});
    else if (!From.By)
      Now.note(From, Written);
    else if (From.Aliased > 1)
      Now.add(
          {I.B, Target, static_cast<uint8_t>(From.Aliased - 1), From.IsVague});
    return;
  case Opcode::Call:
    return toCall(Now, From, Now.F.Calls[I.Immediate]);
  case Opcode::Return:
    return Now.Out.Left.push_back({NoValue, From.By, 0, From.IsVague});
  case Opcode::Undeclared:
    return Now.note(From, Escapes);
  default:
    return;
  }
}

void ValueTracker::toAliases(Walk &Now, const Holder &From) {
  const Instruction &I = Now.F.Code[From.At];
  Holder Alias = From;
  if (I.Code == Opcode::Argument) {
    Alias.At = I.Immediate;
    return Now.Out.Left.push_back(Alias);
  }
  if (I.Code == Opcode::Field || I.Code == Opcode::Element ||
      isSubscriptOfArray(Now.F, I)) {
    const auto [Object, Step] = partOf(Now.F, I);
    Alias.At = Object;
    Alias.By = route(Pointee, route(Step, From.By->Rest));
  } else if (I.Code == Opcode::Load) {
    Alias = {I.A, route(Pointee, From.By),
             static_cast<uint8_t>(From.Aliased + 1), From.IsVague};
  } else if (I.Code == Opcode::Offset) {
    Alias = {I.A, From.By, From.Aliased, /*IsVague=*/true};
  } else if (I.Code != Opcode::Allocate) {
    Now.note(From, Escapes);
  }
  Now.add(Alias);
}

/// \p Left, which a callee has left, as its call \p Made sees it.
static std::optional<ValueTracker::Holder> inCaller(ValueTracker::Holder Left,
                                                    const Call &Made) {
  if (Left.At != NoValue && Left.At >= Made.Arguments.size())
    return std::nullopt;
  Left.At = Left.At == NoValue ? Made.Position : Made.Arguments[Left.At];
  return Left;
}

/// Of several targets, any may be the one. So only what all do is certain.
void ValueTracker::toTargets(Walk &Now, const Holder &From, const Call &Made,
                             unsigned Index) {
  const auto Targets = Code.targets(Made, Now.F);
  Uses ByAll = ~Uses{0};
  for (const Function *Target : Targets) {
    // A closure may stand for a plain function, and the reverse.
    const unsigned Shifted = Index + (Target->Interface->HasObject ? 1 : 0) -
                             (Made.Callee->HasObject ? 1 : 0);
    const Effect &Does = effectOf(*Target, {Shifted, From.By, 0, From.IsVague});
    ByAll &= Does.Found;
    Now.note(From, Does.Found & VagueUses);
    for (Holder Left : Does.Left) {
      Left.IsVague |= Targets.size() > 1;
      if (const std::optional<Holder> Own = inCaller(Left, Made))
        Now.add(*Own);
    }
  }
  Now.note(From, ByAll);
}

void ValueTracker::toCallbacks(Walk &Now, const Holder &From, const Call &Made,
                               unsigned Index) {
  const bool IsAddress = Made.Callee->Parameters[Index].Type.IsReference;
  for (const Callback &Handed : Made.Callbacks)
    if (const Function *Target = Code.resolve(Handed.Id, Now.F);
        Handed.Argument == Index && Target && Target->Interface->HasObject)
      Now.note(From, effectOf(*Target,
                              {0, IsAddress ? From.By : route(Pointee, From.By),
                               0, From.IsVague})
                         .Found);
}

void ValueTracker::toCall(Walk &Now, const Holder &From, const Call &Made) {
  for (const auto [Index, Argument] : enumerate(Made.Arguments)) {
    if (Argument != From.At)
      continue;
    if (!Code.targets(Made, Now.F).empty()) {
      toTargets(Now, From, Made, Index);
    } else if (Made.Callee->InProject) {
      toCallbacks(Now, From, Made, Index);
      Now.note(From, Escapes);
    } else {
      toCallbacks(Now, From, Made, Index);
      SmallVector<Holder, 2> Next;
      Now.note(From, inLibrary(Now.F, Made, Index, From, Next));
      for (const Holder &One : Next)
        Now.add(One);
    }
  }
}

ValueTracker::Effect ValueTracker::follow(const Function &F,
                                          ArrayRef<Holder> Starts) {
  const UserLists &Lists = usersIn(F);
  Walk Now{F, VagueUses};
  for (const Holder &One : Starts)
    Now.add(One);
  while (!Now.Work.empty()) {
    const Holder Next = Now.Work.back();
    Now.Work.pop_back();
    if (Next.Aliased != 0 && startsWith(Next.By, Pointee))
      toAliases(Now, Next);
    for (const Value User : Lists[Next.At])
      toUser(Now, Next, User);
  }
  return std::move(Now.Out);
}

const ValueTracker::Effect &ValueTracker::effectOf(const Function &F,
                                                   const Holder &Argument) {
  // A recursive call finds the entry, and has no effect of its own.
  const auto [Entry, IsNew] = Effects.try_emplace({&F, Argument});
  if (!IsNew)
    return Entry->second;
  SmallVector<Holder, 1> Starts;
  for (const auto [At, I] : enumerate(F.Code))
    if (I.Code == Opcode::Argument && I.Immediate == Argument.At)
      Starts.emplace_back(Argument).At = At;
  return Entry->second =
             Starts.empty() ? Effect{Escapes, {}} : follow(F, Starts);
}

ValueTracker::Uses ValueTracker::inCallers(const Function &F, const Effect &Own,
                                           unsigned Depth) {
  if (Own.Left.empty())
    return 0;
  if (Code.callers(F).empty() || Depth == budget::MaxReturns)
    return Returned;
  Uses ByAll = ~Uses{0};
  Uses ByAny = 0;
  for (const Function *Caller : Code.callers(F))
    for (const Call &Made : Caller->Calls) {
      if (!is_contained(Code.targets(Made, *Caller), &F))
        continue;
      SmallVector<Holder> Starts;
      for (const Holder &Left : Own.Left)
        if (const std::optional<Holder> One = inCaller(Left, Made))
          Starts.push_back(*One);
      const Effect Later = follow(*Caller, Starts);
      const Uses Found = Later.Found | inCallers(*Caller, Later, Depth + 1);
      ByAll &= Found;
      ByAny |= Found;
    }
  // A path to the value's start may come through any one of the callers.
  return ByAny & (ByAll | VagueUses);
}

ValueTracker::Uses ValueTracker::usesOf(const Function &In,
                                        const Holder &Start) {
  const Effect Own = follow(In, Start);
  return Own.Found | inCallers(In, Own, 0);
}

} // namespace backend_tidy::flow
