#include "checks/ir/Program.h"

#include "checks/ir/FieldKey.h"
#include "checks/support/Digest.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

using namespace llvm;

namespace backend_tidy::flow {

constexpr unsigned MaxWeight = 1U << 24;

uint64_t formOf(const Function &F) {
  Digest Form(F.Interface->Id, F.IsBroken);
  for (const Instruction &I : F.Code)
    Form.add(I.Code, I.Operator, I.Width.Bits, I.Width.Signed, I.A, I.B,
             I.Immediate);
  for (const Call &Made : F.Calls) {
    Form.add(Made.Callee->Id, Made.Target, Made.Slot, Made.IsAnyInSlot,
             Made.Constructed, Made.IsAddressOnly, Made.IsProbe, Made.IsInert);
    for (const Value Argument : Made.Arguments)
      Form.add(Argument);
    for (const Callback &Handed : Made.Callbacks)
      Form.add(Handed.Argument, Handed.Id);
  }
  for (const std::string &Name : F.Names)
    Form.add(Name);
  return Form.value();
}

void Program::add(Unit Added, std::vector<unsigned> Files) {
  const unsigned Number = FilesOfUnits.size();
  FilesOfUnits.push_back(std::move(Files));
  HasLostUnit |= Added.IsLost;
  Mentions.merge(Added.Mentions);
  for (Function &F : Added.Functions) {
    auto &[Kept, Units] = Pending[{F.Where, F.Interface->Id, formOf(F)}];
    const bool IsFirst =
        Units.empty() || firstFile({Number}) < firstFile(Units);
    Units.insert(IsFirst ? Units.begin() : Units.end(), Number);
    if (IsFirst)
      Kept = std::move(F);
  }
}

void Program::link() {
  Functions.reserve(Pending.size());
  for (Copy &Kept : make_second_range(Pending)) {
    Function &F = Functions.emplace_back(std::move(Kept.Lowered));
    Links.push_back({std::move(Kept.Units)});
    F.Index = Functions.size() - 1;
    F.Variant =
        count_if(definitions(F.Interface->Id), [&](const Function *Other) {
          return Other->Where.File == F.Where.File;
        });
    ById[F.Interface->Id].push_back(&F);
    if (F.Interface->HasObject)
      ByClass[F.Interface->Class].push_back(&F);
    for (const std::string &Name : F.Names)
      if (FieldKey::parse(Name).hasClass())
        ByField[Name].push_back(&F);
    for (const Binding &Bound : F.Bindings) {
      BySlot[Bound.Slot].insert(Bound.Id);
      if (!Bound.LibraryName.empty())
        LibraryBySlot.try_emplace(Bound.Slot, Bound.LibraryName);
      // A virtual method binds itself.
      if (Bound.Id != F.Interface->Id)
        AddressTaken.insert(Bound.Id);
    }
  }
  Pending.clear();
  for (const Function &F : Functions)
    for (const auto &[To, From] : F.SlotCopies) {
      const SetVector<FunctionId> Gained = BySlot.lookup(From);
      BySlot[To].set_union(Gained);
    }
  linkCalls();
  linkMentions();
  std::vector<unsigned> Finished;
  for (const Function &F : Functions)
    weigh(F, Finished);
  findUncalled(Finished);
  unsigned Last = 0;
  for (const unsigned Index : reverse(Finished))
    assignRank(Functions[Index], Last);
}

SmallVector<const Function *> Program::uses(const Function &F) const {
  SmallVector<const Function *> Used(callees(F));
  for (const Instruction &I : F.Code)
    if (I.Code == Opcode::Function)
      append_range(Used, definitions(I.Immediate));
  return Used;
}

void Program::assignRank(const Function &F, unsigned &Last) {
  unsigned &Own = Links[F.Index].Rank;
  if (Own != 0)
    return;
  Own = UINT_MAX; // What a recursive call sees.
  for (const Function *Used : uses(F))
    assignRank(*Used, Last);
  Own = ++Last;
}

void Program::linkCalls() {
  for (const Function &F : Functions)
    for (const Call &Made : F.Calls) {
      for (const Function *Callee : targets(Made, F))
        Links[Callee->Index].IsTarget = true;
      for (const Function *Callee : reaches(Made, F)) {
        Links[F.Index].Callees.push_back(Callee);
        std::vector<const Function *> &Callers = Links[Callee->Index].Callers;
        if (Callers.empty() || Callers.back() != &F)
          Callers.push_back(&F);
      }
    }
}

void Program::linkMentions() {
  if (Mentions.empty())
    return;
  StringMap<SmallVector<const Function *, 1>> ByName;
  for (const Function &F : Functions)
    ByName[F.Interface->baseName()].push_back(&F);
  for (const auto &[Named, In] : std::exchange(Mentions, {})) {
    const auto IsInScope = [&](const Function *F) {
      const StringRef Scope = F->Interface->scope();
      return Scope == Named.Qualifier ||
             Scope.ends_with("::" + Named.Qualifier);
    };
    SmallVector<const Function *, 1> Meant = ByName.lookup(Named.Name);
    // A namespace without such a function may forward to one elsewhere.
    const bool IsFound = any_of(Meant, IsInScope);
    if (!Named.Qualifier.empty())
      erase_if(Meant, [&](const Function *F) {
        return !IsInScope(F) && (IsFound || !F->Interface->Class.empty());
      });
    for (const Function *F : Meant)
      if (!Named.IsMember || F->Interface->HasObject)
        Links[F->Index].UnparsedCallers.push_back(In);
  }
}

void Program::weigh(const Function &F, std::vector<unsigned> &Finished) {
  Link &Own = Links[F.Index];
  if (Own.Weight != 0)
    return;
  Own.Weight = MaxWeight; // What a recursive call sees.
  Own.MayStop = F.IsBroken || F.UsesUndeclared ||
                any_of(F.Code, [](const Instruction &I) {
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
  const ArrayRef<const Function *> All = definitions(Id);
  if (All.size() < 2)
    return All.empty() ? nullptr : All.front();
  const unsigned Own = firstFile(Links[From.Index].Units);
  return *std::ranges::max_element(All, {}, [&](const Function *F) {
    const std::string &File = F->Where.File;
    return std::tuple(any_of(Links[F->Index].Units,
                             [&](unsigned Unit) {
                               return binary_search(FilesOfUnits[Unit], Own);
                             }),
                      !F->IsBroken,
                      std::ranges::mismatch(File, From.Where.File).in1 -
                          File.begin());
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

bool Program::isExported(const Function &F) const {
  const auto Found = BySlot.find(ExportSlot);
  return Found != BySlot.end() && Found->second.contains(F.Interface->Id);
}

StringRef Program::calleeName(const Call &Made, const Function &From) const {
  StringRef Name = Made.Callee->Name;
  if (Name.consume_front("PFN_") || Made.Target == NoValue)
    return Name;
  const StringRef Passed = LibraryBySlot.lookup(Made.Slot);
  return Passed.empty() || Made.IsAnyInSlot || !targets(Made, From).empty()
             ? Name
             : Passed;
}

template <class Index, class Key>
static ArrayRef<const Function *> listed(const Index &In, Key Under) {
  const auto Found = In.find(Under);
  if (Found == In.end())
    return {};
  return Found->second;
}

ArrayRef<const Function *> Program::definitions(FunctionId Id) const {
  return listed(ById, Id);
}

ArrayRef<Function> Program::functionsAt(const Location &Declared) const {
  const auto Found =
      std::ranges::equal_range(Functions, Declared, {}, &Function::Where);
  return {std::to_address(Found.begin()), Found.size()};
}

ArrayRef<const Function *> Program::users(StringRef Key) const {
  return listed(ByField, Key);
}

ArrayRef<const Function *> Program::methods(StringRef Class) const {
  return listed(ByClass, Class);
}

} // namespace backend_tidy::flow
