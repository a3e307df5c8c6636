// Makes containers, views of them, optionals and smart pointers.
#include "checks/models/Models.h"
#include "checks/models/Traits.h"
#include "driver/verify/InputWriter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace backend_tidy::verify {
namespace {

enum class Family : uint8_t {
  None,
  Sequence,
  View,
  Fixed,
  Text,
  Keyed,
  Owner,
  Optional,
  Pair,
  Callback,
  Null,
};

} // namespace

/// Longer lists are made of one value, if they are of numbers.
constexpr int64_t MaxListed = 8;
/// Of a list of numbers, enough for the indices that code takes for granted.
constexpr int64_t UsualLength = 4;

static Family familyOf(const CxxType &Ty) {
  if (Ty.Parts.empty())
    return Family::None;
  using model::Trait;
  for (const auto &[Listed, Made] :
       {std::pair(Trait::WitnessSequence, Family::Sequence),
        {Trait::WitnessView, Family::View},
        {Trait::WitnessArray, Family::Fixed},
        {Trait::WitnessText, Family::Text},
        {Trait::Keyed, Family::Keyed},
        {Trait::WitnessOwner, Family::Owner},
        {Trait::Optional, Family::Optional},
        {Trait::WitnessPair, Family::Pair},
        {Trait::WitnessCallback, Family::Callback},
        {Trait::WitnessNull, Family::Null}})
    if (model::hasTrait(Ty.Name, Listed))
      return Made;
  return Family::None;
}

bool InputWriter::isLibraryValue(const CxxType &Ty) {
  return familyOf(Ty) != Family::None;
}

InputWriter::Code InputWriter::makeLibraryValue(const CxxType &Ty,
                                                const InputSpec &Given,
                                                StringRef Name) {
  const CxxType &Element = *Ty.Parts.front();
  switch (familyOf(Ty)) {
  case Family::Sequence:
    return makeList(Ty.Spelling, Element, Given, Name);
  case Family::View:
    return makeView(Ty, Given, Name);
  case Family::Text: {
    const int64_t Length = lengthOf(Given, UsualLength);
    if (!Given.isFree())
      Out.Facts.push_back(formatv("{0} of length {1}", Name, Length));
    return declare(Ty.Spelling, Name,
                   Ty.Name == "std::basic_string"
                       ? "(" + itostr(Length) + ", 'w')"
                       : "(\"" + std::string(Length, 'w') + "\")");
  }
  case Family::Callback:
    return declare(Ty.Spelling, Name,
                   "([](auto &&...) { return " + Ty.Spelling +
                       "::result_type(); })");
  case Family::Null:
    return declare(Ty.Spelling, Name, "(nullptr)");
  case Family::Keyed:
    return makeKeyed(Ty, Given, Name);
  case Family::Owner:
    return makeOwner(Ty, Given, Name);
  case Family::Optional:
    return makeOptional(Ty, Given, Name);
  case Family::Pair: {
    const CxxType &Other = *Ty.Parts.back();
    const Code First = handOver(
        Element, make(Element, Given["first"], (Name + "_first").str()));
    const Code Second =
        handOver(Other, make(Other, Given["second"], (Name + "_second").str()));
    if (!First || !Second)
      return std::nullopt;
    return declare(Ty.Spelling, Name, "(" + *First + ", " + *Second + ")");
  }
  default: {
    std::string Made = declare(Ty.Spelling, Name, "{}");
    adjust(Made, Ty, Given, Name, /*IsUnset=*/true);
    return Made;
  }
  }
}

InputWriter::Code InputWriter::makeList(const Twine &Spelling,
                                        const CxxType &Element,
                                        const InputSpec &Given, StringRef Name,
                                        StringRef Suffix) {
  const bool OfNumbers =
      Element.Kind >= CxxType::Boolean && Element.Kind <= CxxType::Enumeration;
  const int64_t Length = lengthOf(Given, !OfNumbers     ? 1
                                         : Chosen.Sizes ? Chosen.Sizes->second
                                                        : UsualLength);
  const std::string Variable = (Name + Suffix).str();
  if (OfNumbers && Length <= MaxListed) {
    std::vector<std::string> Values(Length);
    for (int64_t At = 0; At < Length; ++At)
      Values[At] = makeNumber(Element, Given[At], "");
    const std::string Listed = "{" + join(Values, ", ") + "}";
    if (!Given.isFree())
      Out.Facts.push_back((Name + " = " + Listed).str());
    return declare(Spelling, Variable, Listed);
  }

  if (!Given[flow::LengthKey].isFree())
    Out.Facts.push_back(formatv("{0} of length {1}", Name, Length));
  std::string List = declare(Spelling, Variable, "{}");
  const auto Append = [&](const InputSpec &One) {
    const Code Made =
        handOver(Element, make(Element, One, (Name + "_element").str()));
    if (Made)
      add(List + ".push_back(" + *Made + ");");
    return Made.has_value();
  };
  for (int64_t At = 0; At < std::min(Length, MaxListed); ++At)
    if (!Append(Given[At]))
      return Given.isFree() ? Code(List) : std::nullopt;
  if (Length <= MaxListed)
    return List;
  const Declared Outside = Scope;
  add(formatv("while ({0}.size() < {1}) {{", List, Length));
  Append({});
  add("}");
  Scope = Outside;
  return List;
}

InputWriter::Code InputWriter::makeView(const CxxType &Ty,
                                        const InputSpec &Given,
                                        StringRef Name) {
  const CxxType &Element = *Ty.Parts.front();
  Out.Headers.insert("vector");
  const Code Backing = makeList("std::vector<" + Element.Spelling + ">",
                                Element, Given, Name, "_data");
  if (!Backing)
    return std::nullopt;
  return declare(Ty.Spelling, Name, "(" + *Backing + ")");
}

InputWriter::Code InputWriter::makeKeyed(const CxxType &Ty,
                                         const InputSpec &Given,
                                         StringRef Name) {
  const CxxType &Key = *Ty.Parts.front();
  const bool IsText = familyOf(Key) == Family::Text;
  std::string Made = declare(Ty.Spelling, Name, "{}");
  const int64_t Length = lengthOf(Given, 0);
  if (!Given.isFree())
    Out.Facts.push_back(formatv("{0} of length {1}", Name, Length));
  if (Length > 0 && Key.Kind != CxxType::Integer && !IsText)
    return std::nullopt;
  for (int64_t At = 0; At < Length; ++At) {
    std::string Entry = IsText ? "\"" + itostr(At) + "\"" : itostr(At);
    if (StringRef(Ty.Name).ends_with("map")) {
      const CxxType &Mapped = *Ty.Parts[1];
      const Code Value = handOver(
          Mapped, make(Mapped, Given[At]["second"], (Name + "_value").str()));
      if (!Value)
        return std::nullopt;
      Entry += ", " + *Value;
    }
    add(formatv("{0}.emplace({1});", Made, Entry));
  }
  return Made;
}

InputWriter::Code InputWriter::makeOwner(const CxxType &Ty,
                                         const InputSpec &Given,
                                         StringRef Name) {
  const CxxType &Owned = *Ty.Parts.front();
  const Code Target = Given.Number == 0 ? std::nullopt : attempt([&] {
    return makeVariable(Owned, Given[0], (Name + "_target").str());
  });
  if (!Target)
    return Given.Parts.empty() ? Code(declare(Ty.Spelling, Name, "{}"))
                               : std::nullopt;
  if (Ty.Name == "std::shared_ptr")
    return declare(Ty.Spelling, Name,
                   "(&" + *Target + ", [](const void *) {})");
  if (Owned.Name == "c10::TensorImpl")
    return declare(Ty.Spelling, Name,
                   " = " + Ty.Spelling + "::unsafe_reclaim_from_nonowning(&" +
                       *Target + ")");
  // These delete what they own, so it has to be on the heap.
  const std::string OnHeap =
      Scope.OnHeap.erase(*Target) != 0 || !Owned.IsMovable ||
              (Owned.Members && Owned.Members->IsAbstract)
          ? "(&" + *Target + ")"
          : "(new auto(" + moved(*Target) + "))";
  if (Ty.Name == "c10::intrusive_ptr")
    return declare(Ty.Spelling, Name,
                   " = " + Ty.Spelling + "::unsafe_steal_from_new" + OnHeap);
  return declare(Ty.Spelling, Name, OnHeap);
}

InputWriter::Code InputWriter::makeOptional(const CxxType &Ty,
                                            const InputSpec &Given,
                                            StringRef Name) {
  // No path says what a dangling pointer's line needs, and a tensor may be it.
  const bool IsWanted =
      Chosen.Planned->Shows == Symptom::DeadMemory &&
      model::hasTrait(Ty.Parts.front()->Name, model::Trait::TensorHandle);
  if ((Given[model::key::Engaged].Number.value_or(IsWanted) & 1) == 0)
    return declare(Ty.Spelling, Name, "{}");
  const SaveAndRestore Within(IsOptional, true);
  const CxxType &Held = *Ty.Parts.front();
  const InputSpec &Value = Given[model::key::Value];
  const std::string Inner = (Name + "_value").str();
  if (Ty.Name == "c10::OptionalArrayRef")
    return makeView(Ty, Value, Name);
  const Code Made = handOver(Held, makeVariable(Held, Value, Inner));
  if (!Made)
    return std::nullopt;
  return declare(Ty.Spelling, Name, "(" + *Made + ")");
}

} // namespace backend_tidy::verify
