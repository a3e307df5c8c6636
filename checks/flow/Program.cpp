#include "checks/flow/Program.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

using namespace llvm;

namespace backend_tidy::flow {

constexpr unsigned MaxWeight = 1U << 24;

void Program::add(Unit Added, unsigned Rank) {
  HasErrors |= Added.HasErrors;
  UnparsedNames.insert_range(Added.UnparsedNames);
  for (Function &F : Added.Functions) {
    const auto [Entry, IsNew] = Pending.try_emplace({F.Where, F.Interface->Id});
    if (IsNew || Rank < Entry->second.first)
      Entry->second = {Rank, std::move(F)};
  }
}

void Program::link() {
  Functions.reserve(Pending.size());
  for (auto &[Key, Ranked] : Pending) {
    Function &F = Functions.emplace_back(std::move(Ranked.second));
    F.Index = Functions.size() - 1;
    ById[F.Interface->Id].push_back(&F);
    if (F.Interface->HasObject)
      ByClass[F.Interface->Class].push_back(&F);
    for (const Binding &Bound : F.Bindings) {
      BySlot[Bound.Slot].insert(Bound.Id);
      // A virtual method binds itself.
      if (Bound.Id != F.Interface->Id)
        AddressTaken.insert(Bound.Id);
    }
  }
  Pending.clear();
  for (const Function &F : Functions)
    for (const auto &[To, From] : F.SlotCopies) {
      const SetVector<FunctionId> Gained = BySlot.lookup(From);
      BySlot[To].insert_range(Gained);
    }
  linkCalls();
  std::vector<unsigned> Finished;
  for (const Function &F : Functions)
    weigh(F, Finished);
  findUncalled(Finished);
}

void Program::linkCalls() {
  Links.resize(Functions.size());
  for (const Function &F : Functions)
    for (const Call &Made : F.Calls)
      for (const Function *Callee : reaches(Made, F)) {
        Links[F.Index].Callees.push_back(Callee);
        std::vector<const Function *> &Callers = Links[Callee->Index].Callers;
        if (Callers.empty() || Callers.back() != &F)
          Callers.push_back(&F);
      }
}

void Program::weigh(const Function &F, std::vector<unsigned> &Finished) {
  Link &Own = Links[F.Index];
  if (Own.Weight != 0)
    return;
  Own.Weight = MaxWeight; // What a recursive call sees.
  Own.MayStop = F.IsBroken || any_of(F.Code, [](const Instruction &I) {
                  return I.Code == Opcode::Stop || I.Code == Opcode::Assume;
                });
  unsigned Weight = F.Code.size() + 1;
  for (const Function *Callee : Own.Callees) {
    weigh(*Callee, Finished);
    Weight = std::min(Weight + weight(*Callee), MaxWeight);
    Own.MayStop |= mayStop(*Callee);
  }
  Own.Weight = Weight;
  Finished.push_back(F.Index);
}

// Of the functions not yet reached, the last to finish lies in a cycle, perhaps
// of one, that nothing else calls.
void Program::findUncalled(ArrayRef<unsigned> Finished) {
  std::vector<bool> Reached(Functions.size());
  for (const unsigned Start : reverse(Finished)) {
    if (Reached[Start])
      continue;
    Links[Start].IsUncalled = Reached[Start] = true;
    for (SmallVector<unsigned> Work{Start}; !Work.empty();)
      for (const Function *Callee : Links[Work.pop_back_val()].Callees)
        if (!Reached[Callee->Index]) {
          Reached[Callee->Index] = true;
          Work.push_back(Callee->Index);
        }
  }
}

const Function *Program::resolve(FunctionId Id, const Function &From) const {
  const auto Found = ById.find(Id);
  if (Found == ById.end())
    return nullptr;
  const auto SharedPath = [&](const Function *F) {
    const std::string &File = F->Where.File;
    return mismatch(File, From.Where.File).first - File.begin();
  };
  return *max_element(Found->second, [&](const Function *A, const Function *B) {
    return SharedPath(A) < SharedPath(B);
  });
}

SmallVector<const Function *, 2> Program::targets(const Call &Made,
                                                  const Function &From) const {
  SmallVector<const Function *, 2> Targets;
  const auto Add = [&](FunctionId Id) {
    if (const Function *F = resolve(Id, From); F && !is_contained(Targets, F))
      Targets.push_back(F);
  };
  if (Made.Target == NoValue && !Made.Constructed)
    Add(Made.Callee->Id);
  if (const auto Bound = BySlot.find(Made.Slot); Bound != BySlot.end())
    for_each(Bound->second, Add);
  return Targets;
}

SmallVector<const Function *, 2> Program::reaches(const Call &Made,
                                                  const Function &From) const {
  SmallVector<const Function *, 2> Reached = targets(Made, From);
  for (const Callback &Handed : Made.Callbacks)
    if (const Function *F = resolve(Handed.Id, From))
      Reached.push_back(F);
  return Reached;
}

ArrayRef<const Function *> Program::methods(StringRef Class) const {
  const auto Found = ByClass.find(Class);
  if (Found == ByClass.end())
    return {};
  return Found->second;
}

bool Program::mayHaveUnparsedCaller(const Function &F) const {
  return UnparsedNames.contains(F.Interface->baseName());
}

} // namespace backend_tidy::flow
