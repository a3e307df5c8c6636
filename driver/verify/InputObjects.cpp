// Constructs objects, and sets their fields as the fault needs.
#include "checks/models/Traits.h"
#include "driver/verify/InputWriter.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy::verify {

/// Past this many lines, fields that do not matter stay as they are.
constexpr size_t MaxLines = 300;
constexpr int64_t MaxSetElements = 16;

static bool needsArguments(const CxxType &Ty) {
  return Ty.Members && !Ty.Members->HasDefaultConstructor &&
         !Ty.Members->IsAggregate;
}

const CxxType &targetOf(const CxxType &Ty) {
  if (Ty.Kind == CxxType::Pointer)
    return *Ty.Parts.front();
  if (Ty.Held && !model::hasTrait(Ty.Name, model::Trait::Optional))
    return *Ty.Held;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter)
  return Ty;
}

void InputWriter::remember(const CxxType &Ty, const std::string &Value) {
  const CxxType &Target = targetOf(Ty);
  if (Target.Members && Target.Members->InProject)
    Scope.Objects.emplace_back(
        &Target, *unwrap(Ty, Value,
                         [&](const CxxType &One) { return &One == &Target; }));
}

InputWriter::Code InputWriter::construct(const CxxType &Ty,
                                         const Callable *Constructor,
                                         const InputSpec &Given,
                                         StringRef Name) {
  const Class &Members = *Ty.Members;
  if (Members.IsAggregate && any_of(Members.Fields, [](const Variable &Field) {
        return Field.IsReference || Field.IsConst ||
               (!Field.HasDefault && needsArguments(*Field.Ty));
      }))
    return listFields(Ty, Given, Name);
  // The standard library's default constructors are often templates.
  if (!Constructor && !Members.IsAggregate && !Members.HasDefaultConstructor &&
      !model::hasTrait(Ty.Name, model::Trait::WitnessDefault))
    return std::nullopt;
  const Code Passed = Constructor ? setUpArguments(*Constructor) : "";
  if (!Passed)
    return std::nullopt;
  if (Constructor && Members.InProject)
    markStep();
  std::string Made = declareObject(Ty, Name,
                                   !Passed->empty() ? "(" + *Passed + ")"
                                   : Holds.IsCxx    ? "{}"
                                                    : "{0}");
  adjustFields(Made, Ty, Given, /*IsUnset=*/true);
  return Made;
}

std::string InputWriter::declareObject(const CxxType &Ty, StringRef Name,
                                       const Twine &Arguments) {
  // A smart pointer may come to own it, or it may count its own references.
  if (!Ty.IsMovable || (Ty.Members->InProject && Ty.Members->Bases != 0 &&
                        Holds.IsCxx && !Ty.Members->IsAggregate))
    return *Scope.OnHeap
                .insert(declare(Ty.Spelling + " &", Name,
                                " = *new " + Ty.Spelling + Arguments))
                .first;
  return declare(Ty.Spelling, Name, (Holds.IsCxx ? "" : " = ") + Arguments);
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

/// Whether any pointer will do that is not null, once its target's fields are
/// set.
static bool needsOnlyTarget(const CxxType &Ty, const InputSpec &Given) {
  return (Ty.Kind == CxxType::Pointer ||
          model::hasTrait(Ty.Name, model::Trait::WitnessOwner)) &&
         !Given.isFree() && Given.Number != 0 &&
         (Given.Parts.empty() || targetOf(Ty).Kind == CxxType::Void ||
          (targetOf(Ty).Members && Given.Parts.size() == 1 &&
           !Given[0].isFree()));
}

/// What the project's own code has made is better than what a witness can.
void InputWriter::adjustTarget(const std::string &Place, const CxxType &Ty,
                               const InputSpec &Given, StringRef Name) {
  if (const Code Made =
          attempt([&] { return handOver(Ty, make(Ty, {.Number = 1}, Name)); }))
    add("if (!" + Place + ") " + Place + " = " + *Made + ";");
  if (const CxxType &Target = targetOf(Ty); Target.Members)
    adjust("(*(" + Target.Spelling + " *)&*" + Place + ")", Target, Given[0],
           Name, /*IsUnset=*/false);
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
  } else if (!IsUnset && needsOnlyTarget(Ty, Given)) {
    adjustTarget(Place, Ty, Given, Name);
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
  // In most structures of a library, zero is the usual value.
  IsUnset &= Ty.Members->IsAggregate &&
             (Ty.Members->InProject ||
              model::hasTrait(Ty.Name, model::Trait::WitnessFilled));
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
