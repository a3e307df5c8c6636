// Makes objects of the project's classes, as its own code could.
#include "checks/models/Traits.h"
#include "driver/verify/InputWriter.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy::verify {

constexpr size_t MaxNesting = 6;
/// Past this many lines, fields that do not matter stay as they are.
constexpr size_t MaxLines = 300;
constexpr int64_t MaxSetElements = 16;

static bool holdsZero(const InputSpec &Given) {
  return Given.Number == 0 || any_of(make_second_range(Given.Parts), holdsZero);
}

static bool needsArguments(const CxxType &Ty) {
  return Ty.Members && !Ty.Members->HasDefaultConstructor &&
         !Ty.Members->IsAggregate;
}

/// What \p Ty points to or owns, or else itself.
static const CxxType &targetOf(const CxxType &Ty) {
  const bool Leads =
      Ty.Kind == CxxType::Pointer ||
      (StringRef(Ty.Name).ends_with("_ptr") && !Ty.Parts.empty());
  return *(Leads ? Ty.Parts.front() : &Ty);
}

void InputWriter::remember(const CxxType &Ty, const std::string &Value) {
  const CxxType &Target = targetOf(Ty);
  if (Target.Members && Target.Members->InProject)
    Scope.Objects.emplace_back(Target.Members,
                               &Target == &Ty ? Value : "(*" + Value + ")");
}

InputWriter::Code InputWriter::makeObject(const CxxType &Ty,
                                          const InputSpec &Given,
                                          StringRef Name) {
  const Class *Members = Ty.Members;
  for (const auto &[Of, Earlier] : reverse(Scope.Objects))
    if (Of == Members)
      return *Scope.Borrowed.insert(Earlier).first;
  if (!Members || UnderConstruction.size() >= MaxNesting ||
      !UnderConstruction.insert(Members))
    return std::nullopt;
  const auto Done = make_scope_exit([&] { UnderConstruction.pop_back(); });

  // The project's own is set up properly, but is not ours to make empty.
  if (Members->Source && !holdsZero(Given))
    return callFactory(Ty, *Members->Source, Name);
  if (Members->IsAbstract)
    return Members->Implementation
               ? makeObject(*Members->Implementation, Given, Name)
               : std::nullopt;
  if (const Code Made = attempt([&] { return construct(Ty, Given, Name); }))
    return Made;
  const std::optional<Callable> &Factory =
      Members->Factory ? Members->Factory : Members->Source;
  return Factory ? callFactory(Ty, *Factory, Name) : std::nullopt;
}

InputWriter::Code InputWriter::callFactory(const CxxType &Ty,
                                           const Callable &Factory,
                                           StringRef Name) {
  const Code Passed = arguments(Factory, {});
  if (!Passed)
    return std::nullopt;
  const CxxType &Result = *Factory.Result.Ty;
  const std::string Held =
      declare(Holds.IsCxx ? "auto &&" : Result.Spelling, Name,
              " = " + Factory.Spelling + "(" + *Passed + ")");
  std::string Made = &targetOf(Result) == &Result ? Held : "(*" + Held + ")";
  if (Factory.Result.IsConst)
    Made = "const_cast<" + Ty.Spelling + " &>(" + Made + ")";
  else if (Result.Kind != CxxType::Pointer)
    adjustFields(Made, Ty, {}, /*IsUnset=*/false);
  return *Scope.Borrowed.insert(Made).first;
}

InputWriter::Code InputWriter::construct(const CxxType &Ty,
                                         const InputSpec &Given,
                                         StringRef Name) {
  const Class &Members = *Ty.Members;
  if (Members.IsAggregate && any_of(Members.Fields, [](const Variable &Field) {
        return Field.IsReference || Field.IsConst ||
               (!Field.HasDefault && needsArguments(*Field.Ty));
      }))
    return listFields(Ty, Given, Name);
  Code Made = callConstructor(Ty, Name);
  // The standard library's default constructors are often templates.
  if (!Made && (Members.IsAggregate || Members.HasDefaultConstructor ||
                model::hasTrait(Ty.Name, model::Trait::WitnessDefault)))
    Made = declareObject(Ty, Name, Holds.IsCxx ? "{}" : "{0}");
  if (Made)
    adjustFields(*Made, Ty, Given, /*IsUnset=*/true);
  return Made;
}

std::string InputWriter::declareObject(const CxxType &Ty, StringRef Name,
                                       const Twine &Arguments) {
  if (Ty.IsMovable)
    return declare(Ty.Spelling, Name, (Holds.IsCxx ? "" : " = ") + Arguments);
  // It cannot be moved there later, should a smart pointer come to own it.
  return *Scope.OnHeap
              .insert(declare(Ty.Spelling + " &", Name,
                              " = *new " + Ty.Spelling + Arguments))
              .first;
}

/// How much of a working device a constructor is given.
static int worthOf(const Callable &Constructor) {
  int Worth = 0;
  for (const Variable &P : drop_begin(Constructor.Parameters)) {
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

InputWriter::Code InputWriter::callConstructor(const CxxType &Ty,
                                               StringRef Name) {
  const bool InProject = Ty.Members->InProject;
  SmallVector<const Callable *> Ranked;
  for (const Callable &One : Ty.Members->Constructors)
    if (InProject || !Ty.Members->HasDefaultConstructor ||
        any_of(drop_begin(One.Parameters),
               [](const Variable &P) { return isHandle(*P.Ty); }))
      Ranked.push_back(&One);
  stable_sort(Ranked, [](const Callable *A, const Callable *B) {
    return std::pair(worthOf(*A), B->Parameters.size()) >
           std::pair(worthOf(*B), A->Parameters.size());
  });
  for (const Callable *One : Ranked)
    if (const Code Passed = attempt([&] { return arguments(*One, {}); }))
      return declareObject(Ty, Name,
                           Passed->empty() ? "{}" : "(" + *Passed + ")");
  return std::nullopt;
}

InputWriter::Code InputWriter::listFields(const CxxType &Ty,
                                          const InputSpec &Given,
                                          StringRef Name) {
  std::vector<std::string> Values(Ty.Members->Bases, "{}");
  SmallVector<const Variable *> SetInPlace;
  for (const Variable &Field : Ty.Members->Fields) {
    if (Field.IsInherited)
      continue;
    if (!Field.IsReference &&
        (Field.Ty->Kind == CxxType::Array || !Field.Ty->IsMovable) &&
        !needsArguments(*Field.Ty)) {
      Values.emplace_back(Holds.IsCxx ? "{}" : "{0}");
      if (!Field.IsConst)
        SetInPlace.push_back(&Field);
    } else if (const Code Made = argument(Field, Given[Field.Name])) {
      Values.push_back(*Made);
    } else {
      return std::nullopt;
    }
  }
  std::string Made = declareObject(Ty, Name, "{" + join(Values, ", ") + "}");
  for (const Variable *Field : SetInPlace)
    adjust(Made + "." + Field->Name, *Field->Ty, Given[Field->Name],
           Field->Name,
           /*IsUnset=*/true);
  return Made;
}

/// Sets what the fault needs and, where no constructor has, the rest.
void InputWriter::adjust(const std::string &Place, const CxxType &Ty,
                         const InputSpec &Given, StringRef Name, bool IsUnset) {
  IsUnset &= Out.Lines.size() < MaxLines;
  if (Ty.Kind == CxxType::Array || Ty.Name == "std::array") {
    for (int64_t At = 0; At < std::min(Ty.Number, MaxSetElements); ++At)
      if (Ty.Parts.front()->Name != "char")
        adjust(Place + "[" + itostr(At) + "]", *Ty.Parts.front(), Given[At],
               Name, IsUnset);
  } else if (isHandle(Ty) && Given.Number != 0) {
    fillIfNull(Place, Ty);
  } else if (Ty.Kind == CxxType::Record && !isLibraryValue(Ty) &&
             !isTorchValue(Ty)) {
    adjustFields(Place, Ty, Given, IsUnset);
  } else if (IsUnset || !Given.isFree()) {
    const Code Made =
        attempt([&] { return handOver(Ty, make(Ty, Given, Name)); });
    if (Made)
      add(Place + " = " + *Made + ";");
    if (Made && Given.Number && Ty.Kind <= CxxType::Enumeration)
      Out.Facts.push_back(Place + " = " + *Made);
  }
}

/// Private fields are left to the class, or a witness could fake a state that
/// the class never has. Only a missing device is supplied.
void InputWriter::adjustFields(const std::string &Place, const CxxType &Ty,
                               const InputSpec &Given, bool IsUnset) {
  if (!Ty.Members)
    return;
  // In a library's structure, zero is the usual value of all but an extent.
  IsUnset &= Ty.Members->IsAggregate &&
             (Ty.Members->InProject || StringRef(Ty.Name).contains("Extent"));
  for (const Variable &Field : Ty.Members->Fields) {
    if (Field.IsReference || Field.IsConst)
      continue;
    if (Field.IsPublic)
      adjust(Place + "." + Field.Name, *Field.Ty, Given[Field.Name], Field.Name,
             IsUnset && !Field.HasDefault);
    else
      fillIfNull(Place + "." + Field.Name, *Field.Ty);
  }
}

} // namespace backend_tidy::verify
