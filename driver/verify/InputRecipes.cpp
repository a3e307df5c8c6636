// Chooses how to make an object and set it up, as the project's own code does.
#include "checks/models/Traits.h"
#include "driver/verify/InputWriter.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy::verify {

constexpr size_t MaxNesting = 6;
/// Classes that need each other could be tried in very many orders.
constexpr unsigned MaxRecipesWritten = 2000;
constexpr size_t MaxSetUps = 4;

static bool holdsZero(const InputSpec &Given) {
  return Given.Number == 0 || any_of(make_second_range(Given.Parts), holdsZero);
}

static bool isOrDerivesFrom(const CxxType &Ty, const CxxType &Wanted) {
  return Ty.Key == Wanted.Key ||
         (Ty.Members && any_of(Ty.Members->Parents, [&](const CxxType *Base) {
            return isOrDerivesFrom(*Base, Wanted);
          }));
}

std::optional<std::string>
unwrap(const CxxType &Ty, std::string Value,
       function_ref<bool(const CxxType &)> IsWanted) {
  if (IsWanted(Ty))
    return Value;
  if (Ty.Kind == CxxType::Pointer)
    return unwrap(*Ty.Parts.front(), "(*" + Value + ")", IsWanted);
  if (!Ty.Held)
    return std::nullopt;
  return unwrap(*Ty.Held,
                Ty.Accessor.empty() ? "(*" + Value + ")" : Value + Ty.Accessor,
                IsWanted);
}

InputWriter::Code InputWriter::choose(const std::string &Key,
                                      StringRef Spelling,
                                      ArrayRef<Recipe> Recipes) {
  const auto Preferred = Chosen.Recipes.find(Key);
  const unsigned First =
      Preferred == Chosen.Recipes.end() ? 0 : Preferred->second;
  for (unsigned Index = First;
       Index < Recipes.size() && ++RecipesWritten < MaxRecipesWritten;
       ++Index) {
    const SaveAndRestore Step(Making, Key);
    if (Code Made = attempt(Recipes[Index])) {
      if (!is_contained(map_range(Out.Choices, std::mem_fn(&Choice::Key)), Key))
        Out.Choices.push_back({Key, Spelling.str(), Index,
                               static_cast<unsigned>(Recipes.size())});
      return Made;
    }
  }
  return std::nullopt;
}

bool InputWriter::takesAlternative(const std::string &Key) {
  const auto Answer = [](const char *Text) {
    return [Text] { return Code(Text); };
  };
  return choose(Key, "", {Answer(""), Answer("other")}) == "other";
}

void InputWriter::markStep() {
  if (!Making.empty() && std::exchange(Scope.LastStep, Making) != Making)
    add("witnessStep(" + stringLiteral(Making) + ");");
}

void InputWriter::runFixtures() {
  for (const Callable &One : Holds.Fixtures)
    if (One.Result.Ty->Kind == CxxType::Void)
      attempt([&] { return callFixture(One); });
}

InputWriter::Code InputWriter::callFixture(const Callable &Fixture) {
  if (const auto Known = Scope.Shared.find(Fixture.Spelling);
      Known != Scope.Shared.end())
    return Known->second;
  // It may take the type that it gives.
  if (!OpenFixtures.insert(&Fixture).second)
    return std::nullopt;
  const Code Passed = arguments(Fixture, {});
  OpenFixtures.erase(&Fixture);
  if (!Passed)
    return std::nullopt;
  const std::string Name = StringRef(Fixture.Spelling).ltrim(':').str();
  const SaveAndRestore Step(Making, Name);
  markStep();
  Out.Fixtures.push_back(Name);
  return Scope.Shared[Fixture.Spelling] = call(Fixture, "", *Passed, "fixture");
}

InputWriter::Code
InputWriter::fromFixture(function_ref<bool(const CxxType &)> IsWanted) {
  for (const Callable &One : Holds.Fixtures)
    if (unwrap(*One.Result.Ty, "", IsWanted))
      if (const Code Result = attempt([&] { return callFixture(One); }))
        return *Scope.Borrowed
                    .insert(*unwrap(*One.Result.Ty, *Result, IsWanted))
                    .first;
  return std::nullopt;
}

InputWriter::Code InputWriter::fromFixture(const CxxType &Ty,
                                           const InputSpec &Given) {
  // The input that the fault needs comes before a fixture's.
  const bool IsObject =
      Ty.Kind == CxxType::Record && !isLibraryValue(Ty) && !isTorchValue(Ty);
  const bool IsPointer =
      Ty.Held && model::hasTrait(Ty.Name, model::Trait::SmartPointer);
  if (Ty.Kind == CxxType::Pointer || Ty.Kind == CxxType::Void ||
      (!IsObject && !Given.isFree() && (!IsPointer || holdsZero(Given))))
    return std::nullopt;
  const Code Made = fromFixture([&](const CxxType &Offered) {
    return isOrDerivesFrom(Offered, Ty) &&
           (Ty.Kind != CxxType::Integer || Offered.Alias == Ty.Alias);
  });
  if (Made && IsObject && !Given.isFree())
    adjustFields(*Made, Ty, Given, /*IsUnset=*/false);
  return Made;
}

std::string InputWriter::call(const Callable &F, StringRef Receiver,
                              StringRef Passed, StringRef Name) {
  const std::string Call = (Receiver + (Receiver.empty() ? "" : ".") +
                            F.Spelling + "(" + Passed + ")")
                               .str();
  if (F.Result.Ty->Kind != CxxType::Void)
    return declare(Holds.IsCxx ? "auto &&" : F.Result.Ty->Spelling, Name,
                   " = " + Call);
  add(Call + ";");
  return "";
}

InputWriter::Code InputWriter::callMaker(const CxxType &Ty, const Maker &One,
                                         const InputSpec &Given,
                                         StringRef Name) {
  const Callable &F = One.By;
  const Code Receiver =
      F.Is == Callable::Method ? argument(F.Parameters.front(), {}) : "";
  if (!Receiver)
    return std::nullopt;
  const Variable *Output = One.Output ? &F.Parameters[*One.Output] : nullptr;
  const CxxType &Result = !Output               ? *F.Result.Ty
                          : Output->IsReference ? *Output->Ty
                                                : *Output->Ty->Parts.front();
  std::string Held =
      Output ? declare(Result.Spelling, Name, Holds.IsCxx ? "{}" : " = 0") : "";
  const Code Passed = setUpArguments(
      F, {Output, (Output && !Output->IsReference ? "&" : "") + Held});
  if (!Passed)
    return std::nullopt;
  markStep();
  const std::string Returned =
      call(F, *Receiver, *Passed, Output ? "status" : Name);
  Code Made =
      unwrap(Result, Output ? Held : Returned, [&](const CxxType &Offered) {
        return isOrDerivesFrom(Offered, Ty);
      });
  if (!Made)
    return std::nullopt;
  // A null result then fails here, and not in the code under test.
  if (Ty.Key != Result.Key)
    add("witnessRequireObject(&" + *Made + ");");
  if (Holds.IsCxx)
    Made = declare(Ty.Spelling + " &", Name,
                   " = const_cast<" + Ty.Spelling + " &>(static_cast<const " +
                       Ty.Spelling + " &>(" + *Made + "))");
  if (!F.Result.IsConst)
    adjustFields(*Made, Ty, Given, /*IsUnset=*/false);
  return *Scope.Borrowed.insert(*Made).first;
}

bool takesOnlyTensor(const Maker &One) {
  return One.By.Parameters.size() == 1 &&
         model::hasTrait(One.By.Parameters.front().Ty->Name,
                         model::Trait::TensorHandle);
}

/// How much of a working device a constructor or factory is given.
static int worthOf(const Callable &F) {
  int Worth = 0;
  for (const Variable &P :
       drop_begin(F.Parameters, F.Is == Callable::Function ? 0 : 1)) {
    const CxxType &Ty = targetOf(*P.Ty);
    const bool IsStructure = StringRef(Ty.Name).ends_with("Info");
    if (Ty.Kind == CxxType::Handle)
      Worth += 2;
    else if (Ty.Members && !P.HasDefault && !IsStructure &&
             (Ty.Members->InProject || StringRef(Ty.Name).starts_with("vk::")))
      Worth += 1;
  }
  return Worth;
}

bool InputWriter::isLikelier(const Callable &Left,
                             const Callable &Right) const {
  const auto Rank = [&](const Callable &F) {
    return std::tuple(worthOf(F), Project.usageOf(F.Id).Calls != 0,
                      -std::ssize(F.Parameters));
  };
  return Rank(Left) > Rank(Right);
}

std::vector<InputWriter::Recipe>
InputWriter::constructorsOf(const CxxType &Ty, const InputSpec &Given,
                            StringRef Name) {
  const Class &Members = *Ty.Members;
  SmallVector<const Callable *> Ranked;
  for (const Callable &One : Members.Constructors)
    if (Members.InProject || !Members.HasDefaultConstructor ||
        any_of(drop_begin(One.Parameters),
               [](const Variable &P) { return isHandle(*P.Ty); }))
      Ranked.push_back(&One);
  stable_sort(Ranked, [&](const Callable *Left, const Callable *Right) {
    return isLikelier(*Left, *Right);
  });
  if (Ranked.empty() || (Members.HasDefaultConstructor && !Members.InProject))
    Ranked.push_back(nullptr);
  std::vector<Recipe> All;
  for (const Callable *One : Ranked)
    All.emplace_back(
        [=, this, &Ty, &Given] { return construct(Ty, One, Given, Name); });
  return All;
}

std::vector<InputWriter::Recipe> InputWriter::recipesFor(const CxxType &Ty,
                                                         const InputSpec &Given,
                                                         StringRef Name) {
  auto Makers = to_vector(make_pointer_range(Holds.makersOf(Ty)));
  stable_sort(Makers, [&](const Maker *Left, const Maker *Right) {
    const auto Rank = [&](const Callable &F) {
      return std::pair(Project.usageOf(F.Id).Calls != 0,
                       F.Is == Callable::Function);
    };
    return Rank(Left->By) > Rank(Right->By);
  });
  std::vector<Recipe> All;
  // The project's own object is set up properly, but is not ours to make empty.
  const auto AddMakers = [&](bool ComeFirst) {
    for (const Maker *One : Makers)
      if ((HandedTensor.empty()
               ? One->By.Parameters.empty() && !holdsZero(Given)
               : takesOnlyTensor(*One)) == ComeFirst)
        All.emplace_back([=, this, &Ty, &Given] {
          return callMaker(Ty, *One, Given, Name);
        });
  };
  AddMakers(/*ComeFirst=*/true);
  if (const Class *Members = Ty.Members; Members && Members->IsAbstract) {
    for (const CxxType *Derived : Members->Implementations)
      All.emplace_back(
          [=, this, &Given] { return makeObject(*Derived, Given, Name); });
  } else if (Members) {
    append_range(All, constructorsOf(Ty, Given, Name));
  }
  AddMakers(/*ComeFirst=*/false);
  return All;
}

InputWriter::Code InputWriter::makeObject(const CxxType &Ty,
                                          const InputSpec &Given,
                                          StringRef Name) {
  for (const auto &[Of, Earlier] : reverse(Scope.Objects))
    if (isOrDerivesFrom(*Of, Ty))
      return *Scope.Borrowed.insert(Earlier).first;
  // Objects that work together must have one device, and one of its like.
  const bool IsShared =
      Given.isFree() && (!Ty.Members || (Ty.Members->InProject &&
                                         !Ty.Members->IsAggregate && !Ty.Held));
  if (const auto Earlier = Scope.Parents.find(Ty.Key);
      IsShared && Earlier != Scope.Parents.end() &&
      (Earlier->second.IsPart || !UnderConstruction.empty()))
    return *Scope.Borrowed.insert(Earlier->second.Value).first;
  const bool IsPart = !UnderConstruction.empty();
  if (UnderConstruction.size() >= MaxNesting ||
      !UnderConstruction.insert(Ty.Key))
    return std::nullopt;
  const auto Done = make_scope_exit([&] { UnderConstruction.pop_back(); });
  const std::vector<Recipe> Recipes = recipesFor(Ty, Given, Name);
  if (Ty.Members && !Ty.Members->InProject) {
    for (const Recipe &One : Recipes)
      if (Code Made = attempt(One))
        return Made;
    return std::nullopt;
  }
  Code Made = choose(Ty.Key, Ty.Spelling, Recipes);
  if (!Made)
    return std::nullopt;
  setUp(Ty, *Made);
  if (IsShared)
    Scope.Parents[Ty.Key] = {*Made, IsPart};
  // A counted pointer that is moved may be the last one.
  if (Ty.Held && Ty.IsCopyable)
    Scope.Borrowed.insert(*Made);
  return Made;
}

InputWriter::Code InputWriter::callSetUps(ArrayRef<const Callable *> Calls,
                                          StringRef Receiver) {
  for (const Callable *One : Calls) {
    const Code Passed = setUpArguments(*One);
    if (!Passed)
      return std::nullopt;
    markStep();
    call(*One, Receiver, *Passed, "status");
  }
  return "";
}

/// The first recipe calls nothing. The others call one or two of \p Offered,
/// those first that the project calls first.
void InputWriter::chooseSetUp(const std::string &Key, StringRef Spelling,
                              ArrayRef<Callable> Offered, StringRef Receiver) {
  const auto Rank = [&](const Callable *F) {
    const Usage &Used = Project.usageOf(F->Id);
    const StringRef Name =
        StringRef(F->Spelling).substr(F->Spelling.rfind(':') + 1);
    return std::tuple(model::hasWord(Name, model::Trait::SetUpWord),
                      Used.AsFirstCall, Used.AsSecondCall, Used.Calls);
  };
  SmallVector<const Callable *> Likely;
  for (const Callable &F : Offered)
    if (const auto [IsNamedSo, First, Second, Calls] = Rank(&F);
        (IsNamedSo || First != 0) && !is_contained(Planned, F.Id))
      Likely.push_back(&F);
  std::ranges::stable_sort(Likely, std::greater(), Rank);
  Likely.truncate(std::min(Likely.size(), MaxSetUps));
  if (Likely.empty())
    return;
  std::vector<Recipe> All{[] { return Code(""); }};
  for (const Callable *One : Likely)
    All.emplace_back([=, this] { return callSetUps(One, Receiver); });
  for (const Callable *Second : drop_begin(Likely))
    All.emplace_back(
        [=, this] { return callSetUps({Likely.front(), Second}, Receiver); });
  choose(Key, Spelling, All);
}

void InputWriter::setUp(const CxxType &Ty, StringRef Object) {
  if (Ty.Members && Ty.Members->InProject && !Ty.Held)
    chooseSetUp("the set-up of " + Ty.Key, Ty.Spelling, Ty.Members->SetUps,
                Object);
}

} // namespace backend_tidy::verify
