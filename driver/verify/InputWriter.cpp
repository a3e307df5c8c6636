#include "driver/verify/InputWriter.h"

#include "checks/ir/Function.h"
#include "checks/models/Traits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace backend_tidy::verify {

/// Elements behind a pointer that are set; the memory holds many more.
constexpr int64_t MaxPointees = 8;

int64_t lengthOf(const InputSpec &List, int64_t IfFree) {
  if (const std::optional<int64_t> Length = List[flow::LengthKey].Number)
    return std::max<int64_t>(*Length, 0);
  int64_t Length = 0;
  for (const StringRef Key : make_first_range(List.Parts))
    if (int64_t Index; to_integer(Key, Index))
      Length = std::max(Length, Index + 1);
  return Length != 0 ? Length : IfFree;
}

std::string stringLiteral(StringRef Text) {
  std::string Literal;
  raw_string_ostream(Literal).write_escaped(Text);
  return "\"" + Literal + "\"";
}

std::string fixtureAdvice(StringRef Class, const ParsedUnit &Around) {
  if (!Around.Holds->IsCxx)
    return "cover it with a test, and use --run";
  if (!Around.FixtureError.empty())
    return Around.FixtureError;
  return formatv("list a header under 'verify: fixtures' with `namespace "
                 "backend_tidy::fixtures {{ inline {0} {{ ... } }`",
                 Class.empty() ? "void set_up()" : Class.str() + " *make()");
}

Expected<Body> InputWriter::write(const Units &Project, const ParsedUnit &In,
                                  ArrayRef<PlannedCall> Calls,
                                  const Setting &Chosen) {
  InputWriter Writer(Project, In, Chosen);
  if (In.Holds->IsCxx)
    Writer.Out.Headers.insert("utility");
  for (const PlannedCall &Call : Calls)
    Writer.Planned.push_back(Call.Id);
  if (Chosen.Planned->Shows == Symptom::WrongStructureType)
    Writer.add("witnessWatchStructureTypes();");
  Writer.runFixtures();
  Writer.chooseSetUp("the start-up", "", In.Holds->StartUps, "");
  if (Chosen.SetsGlobals)
    for (const Variable &Global : In.Holds->GlobalHandles)
      Writer.fillIfNull(Global.Name, *Global.Ty);
  if (!Chosen.Destination.empty())
    Writer.provide(Chosen.Destination);
  if (Chosen.comparesLayouts())
    Writer.add("witnessFillNewMemory();");
  // The first pass is then on dense tensors.
  for (int Pass = Chosen.comparesLayouts() ? 2 : 1; Pass != 0; --Pass)
    for (const PlannedCall &Call : Calls)
      if (Error Failed =
              Writer.writeCall(*findCallable(*In.Holds, Call), Call.Arguments,
                               &Call == &Calls.back()))
        return Failed;
  Writer.add("witnessEnd();");
  return std::move(Writer.Out);
}

Error InputWriter::writeCall(const Callable &F, const InputSpec &Given,
                             bool IsLast) {
  if (F.Is == Callable::Subject)
    return writeCopy(*F.Parameters.front().Ty);
  if (!F.IsPublic)
    return createStringError(
        "'" + StringRef(F.Spelling).ltrim(':') +
        "' is not public, and the callers that may guard it are out of sight");
  const bool IsFirst = !is_contained(Out.Lines, "witnessBegin();");
  const Variable *Object =
      F.Is == Callable::Function ? nullptr : &F.Parameters.front();
  Code Receiver = "";
  Unmade = Object;
  if (F.Is == Callable::Method)
    Receiver = argument(*Object, Given[0]);
  else if (Object && Object->Ty->Members->IsAbstract)
    Receiver = std::nullopt;
  const Code Passed =
      Receiver ? arguments(F, Given, chooseTaker(F)) : std::nullopt;
  if (!Passed)
    return createStringError("there is no way in sight to make the '" +
                             Unmade->Ty->Spelling + "' that '" +
                             StringRef(F.Spelling).ltrim(':') + "' needs; " +
                             fixtureAdvice(targetOf(*Unmade->Ty).Spelling, In));
  if (Chosen.Planned->Shows == Symptom::ChangedArgument && !Subject.empty())
    Expectation = snapshot("", Subject);
  if (IsFirst)
    add("witnessBegin();");

  if (F.Is == Callable::Constructor) {
    const std::string Made = declareObject(
        *Object->Ty, "object", Passed->empty() ? "{}" : "(" + *Passed + ")");
    remember(*Object->Ty, Made);
    if (!IsLast)
      setUp(*Object->Ty, Made);
    return IsLast ? writeCheck(F, "") : Error::success();
  }
  const std::string Call =
      (Object ? *Receiver + "." : "") +
      (F.Spelling == "::main" || F.Spelling == "main" ? "project_main"
                                                      : F.Spelling) +
      "(" + *Passed + ")";
  // A result is kept for the next call, and to keep a shallow copy alive.
  std::string Result;
  if (F.Result.Ty->Kind == CxxType::Void ||
      (IsLast && !Chosen.UsesProbes && !Chosen.comparesLayouts() &&
       Chosen.Planned->Shows != Symptom::DeadMemory))
    add(Call + ";");
  else
    remember(*F.Result.Ty,
             Result = declare(Holds.IsCxx ? "auto &&" : F.Result.Ty->Spelling,
                              "result", " = " + Call));
  if (Object)
    remember(*Object->Ty, *Receiver);
  EarlierTensor = model::hasTrait(F.Result.Ty->Name, model::Trait::TensorHandle)
                      ? Result
                      : "";
  if (Chosen.Planned->Shows == Symptom::DeadMemory)
    inspectOutputs(F, Result);
  return IsLast ? writeCheck(F, Result) : Error::success();
}

int64_t InputWriter::chooseTaker(const Callable &F) {
  const auto IsTensor = [](const CxxType *Ty) {
    return model::hasTrait(Ty->Name, model::Trait::TensorHandle);
  };
  std::vector<Recipe> Takers;
  // The project's own view of a tensor is the likeliest to hold the field.
  for (const bool IsView : {true, false})
    for (const auto [Index, P] : enumerate(F.Parameters))
      if (!EarlierTensor.empty() &&
          (IsView ? any_of(Holds.makersOf(*P.Ty), takesOnlyTensor)
                  : IsTensor(P.Ty) || any_of(P.Ty->Parts, IsTensor)))
        Takers.emplace_back([Index] { return Code(utostr(Index)); });
  const Code Taken =
      choose("the argument that takes the earlier result", "", Takers);
  Out.GuessesFlow |= Taken.has_value();
  return Taken ? std::stoll(*Taken) : -1;
}

InputWriter::Code InputWriter::arguments(const Callable &F,
                                         const InputSpec &Given,
                                         int64_t Taker) {
  const auto First = static_cast<int64_t>(F.Is != Callable::Function);
  int64_t End = std::ssize(F.Parameters);
  while (End > First && F.Parameters[End - 1].HasDefault &&
         Given[End - 1].isFree())
    --End;
  std::vector<std::string> Passed;
  std::vector<std::string> Writable;
  for (int64_t Index = First; Index < End; ++Index) {
    if (Index == Taker)
      HandedTensor = EarlierTensor;
    Code Made = argument(F.Parameters[Index], Given[Index]);
    HandedTensor.clear();
    if (!Made) {
      Unmade = &F.Parameters[Index];
      return std::nullopt;
    }
    if (const Variable &P = F.Parameters[Index];
        P.IsReference && !P.IsRvalueReference && !P.IsConst &&
        P.Ty->Kind != CxxType::Other)
      Writable.push_back(*Made);
    Passed.push_back(std::move(*Made));
  }
  Outputs = std::move(Writable);
  return join(Passed, ", ");
}

static bool takesLiteral(const CxxType &Ty, StringRef Literal) {
  if (Literal.starts_with('"'))
    return model::hasTrait(Ty.Name, model::Trait::WitnessText) ||
           (Ty.Kind == CxxType::Pointer && Ty.Parts.front()->Name == "char");
  return !Literal.empty() &&
         ((Ty.Kind >= CxxType::Boolean && Ty.Kind <= CxxType::Enumeration) ||
          Ty.Kind == CxxType::Pointer);
}

InputWriter::Code InputWriter::setUpArguments(
    const Callable &F, const std::pair<const Variable *, std::string> &Fixed) {
  ArrayRef<Variable> Needed =
      ArrayRef(F.Parameters).drop_front(F.Is == Callable::Function ? 0 : 1);
  while (!Needed.empty() && Needed.back().HasDefault &&
         &Needed.back() != Fixed.first)
    Needed = Needed.drop_back();
  const std::vector<std::string> &Literals = Project.usageOf(F.Id).Literals;
  std::vector<std::string> Passed;
  for (const auto [Index, P] : enumerate(Needed)) {
    const StringRef Name = P.Name.empty() ? "argument" : StringRef(P.Name);
    const StringRef Literal =
        Index < Literals.size() ? StringRef(Literals[Index]) : "";
    Code Made;
    if (&P == Fixed.first)
      Made = Fixed.second;
    else if (!P.IsRvalueReference && takesLiteral(*P.Ty, Literal) &&
             !takesAlternative("the project's literals"))
      Made = declare(P.Ty->Spelling, Name,
                     " = (" + P.Ty->Spelling + ")" + Literal);
    else if (P.Ty->Kind == CxxType::Integer && !P.IsRvalueReference &&
             takesAlternative("the numbers for set-up"))
      Made = declare(P.Ty->Spelling, Name, " = 0");
    else
      Made = argument(P, {});
    if (!Made)
      return std::nullopt;
    Passed.push_back(std::move(*Made));
  }
  return join(Passed, ", ");
}

/// A caller would read the dead memory that these point to.
void InputWriter::inspectOutputs(const Callable &F, StringRef Result) {
  const auto Inspect = [&](const Twine &Name, StringRef Object) {
    add(formatv("witnessInspectObject({0}, (const void *)&{1}, sizeof({1}));",
                stringLiteral(Name.str()), Object));
  };
  if (!Result.empty())
    Inspect("the result of " + StringRef(F.Spelling).ltrim(':'), Result);
  for (const std::string &Written : Outputs)
    Inspect("after the call, " + Written, Written);
}

/// A variable of the parameter's own type leaves no doubt among overloads.
InputWriter::Code InputWriter::argument(const Variable &For,
                                        const InputSpec &Given) {
  const Code Made =
      makeVariable(*For.Ty, For.IsReference ? Given[0] : Given,
                   For.Name.empty() ? "argument" : StringRef(For.Name));
  if (Made && For.IsRvalueReference)
    return moved(*Made);
  return For.IsReference ? Made : handOver(*For.Ty, Made);
}

InputWriter::Code InputWriter::handOver(const CxxType &Ty, const Code &Value) {
  if (!Value || !Ty.IsMovable)
    return std::nullopt;
  // The witness keeps its tensors, to see what becomes of them.
  if (Ty.IsTriviallyCopied || isTorchValue(Ty) ||
      (Scope.Borrowed.contains(*Value) && Ty.IsCopyable))
    return Value;
  return moved(*Value);
}

std::string InputWriter::moved(const std::string &Value) {
  std::erase_if(Scope.Parents,
                [&](const auto &One) { return One.second.Value == Value; });
  return "std::move(" + Value + ")";
}

InputWriter::Code InputWriter::makeVariable(const CxxType &Ty,
                                            const InputSpec &Given,
                                            StringRef Name) {
  Code Made = make(Ty, Given, Name);
  if (!Made || Ty.Kind == CxxType::Record || Ty.Kind == CxxType::Array)
    return Made;
  if (Given.Number && Ty.Kind != CxxType::Pointer && Ty.Kind != CxxType::Handle)
    Out.Facts.push_back((Name + " = " + *Made).str());
  return declare(Ty.Spelling, Name, " = " + *Made);
}

InputWriter::Code InputWriter::make(const CxxType &Ty, const InputSpec &Given,
                                    StringRef Name) {
  if (Code Own = fromFixture(Ty, Given))
    return Own;
  switch (Ty.Kind) {
  case CxxType::Boolean:
  case CxxType::Integer:
  case CxxType::Real:
  case CxxType::Enumeration:
    return makeNumber(Ty, Given, Name);
  case CxxType::Handle:
    return Given.Number == 0 ? "0" : makeHandle(Ty.Name);
  case CxxType::Pointer:
    return makePointer(Ty, Given, Name);
  case CxxType::Array: {
    std::string Made =
        declare(Ty.Spelling, Name, Holds.IsCxx ? "{}" : " = {0}");
    adjust(Made, Ty, Given, Name, /*IsUnset=*/true);
    return Made;
  }
  case CxxType::Record:
    if (isTorchValue(Ty))
      return makeTorchValue(Ty, Given, Name);
    return isLibraryValue(Ty) ? makeLibraryValue(Ty, Given, Name)
                              : makeObject(Ty, Given, Name);
  default:
    return std::nullopt;
  }
}

/// For types whose first or smallest value would make a call invalid.
static StringRef usualValue(const CxxType &Ty) {
  return model::witnessValue(Ty.Name.empty() ? Ty.Alias : Ty.Name);
}

static bool isPosition(StringRef Name) {
  return Name.equals_insensitive("dim") ||
         model::hasWord(Name, model::Trait::PositionWord);
}

std::string InputWriter::makeNumber(const CxxType &Ty, const InputSpec &Given,
                                    StringRef Name) {
  if (Ty.Name == "c10::DeviceType")
    return deviceFor(Given);
  if (const StringRef Usual = usualValue(Ty); !Given.Number && !Usual.empty())
    return Usual.str();
  const auto Cast = [&](int64_t Value) {
    return formatv("({0}){1}", Ty.Spelling, Value).str();
  };
  // The search does not follow a table of backends, so any may be in the plan.
  if (Ty.VulkanValue && isSeenByLayer(Chosen.Planned->Shows) &&
      Given.Number != Ty.VulkanValue &&
      (!Given.Number || takesAlternative("the backend")))
    return Cast(*Ty.VulkanValue);
  if (Ty.Kind == CxxType::Enumeration)
    return Cast(Given.Number.value_or(Ty.Number));
  if (Ty.Kind == CxxType::Boolean) {
    // No path tells which flags lead to a dangling pointer's line.
    const bool IsSet = Given.Number
                           ? (*Given.Number & 1) != 0
                           : Chosen.Planned->Shows == Symptom::DeadMemory &&
                                 takesAlternative(("the flag " + Name).str());
    return Holds.IsCxx ? toStringRef(IsSet).str() : itostr(IsSet);
  }
  if (Ty.Kind == CxxType::Real && Given.Number)
    return formatv("({0}){1:E17}", Ty.Spelling,
                   std::ldexp(*Given.Number, -flow::FractionBits));
  // A factor of 1 would leave a tensor as it is.
  if (Ty.Kind == CxxType::Real && Chosen.comparesValues())
    return Cast(2);
  const int64_t Value = Given.Number.value_or(isPosition(Name) ? 0 : 1);
  // Anything else might narrow between braces.
  return isUInt<7>(Value) ? itostr(Value) : Cast(Value);
}

InputWriter::Code InputWriter::makePointer(const CxxType &Ty,
                                           const InputSpec &Given,
                                           StringRef Name) {
  const CxxType &Pointee = *Ty.Parts.front();
  const std::string Cast = "(" + Ty.Spelling + ")";
  if (StringRef Command = Ty.Alias; Command.consume_front("PFN_vk"))
    return (Cast + "witnessCommand(\"vk" + Command + "\")").str();
  const bool IsOptional = model::hasTrait(Name, model::Trait::MayBeNull) ||
                          Pointee.Name == "VkAllocationCallbacks";
  if (Given.Number != 0 && Pointee.Name == "_IO_FILE")
    return "tmpfile()";
  if (Given.Number != 0 && Pointee.Kind == CxxType::Function && Holds.IsCxx)
    return "[](auto...) { return (" + Pointee.Parts.front()->Spelling + ")" +
           (Pointee.Parts.front()->Kind == CxxType::Record ? "{}" : "0") +
           "; }";
  if (Given.Number == 0 || Pointee.Kind == CxxType::Other ||
      Pointee.Kind == CxxType::Function || (IsOptional && Given.isFree()))
    return "0";
  if (Pointee.Kind == CxxType::Record) {
    const Code Made = attempt([&] { return make(Pointee, Given[0], Name); });
    if (Made)
      return Cast + "&" + *Made;
    // The code under test may not need it.
    return Given.isFree() ? Code("0") : std::nullopt;
  }
  std::string Memory =
      declare(Pointee.Spelling + " *", Name.str() + "_memory",
              " = (" + Pointee.Spelling + " *)witnessMemory()");
  for (int64_t At = 0; At < MaxPointees; ++At)
    if (!Given[At].isFree())
      adjust(formatv("{0}[{1}]", Memory, At), Pointee, Given[At], Name,
             /*IsUnset=*/true);
  return Memory;
}

std::string InputWriter::declare(const Twine &Spelling, StringRef Name,
                                 const Twine &Initializer) {
  std::string Unique = Name.str();
  for (unsigned Suffix = 2; !Scope.Names.insert(Unique).second; ++Suffix)
    Unique = (Name + "_" + Twine(Suffix)).str();
  const std::string Head = Spelling.str();
  add(Head + (Head.ends_with('*') || Head.ends_with('&') ? "" : " ") + Unique +
      Initializer + ";");
  return Unique;
}

InputWriter::Code InputWriter::attempt(function_ref<Code()> Try) {
  auto Before = std::pair(Out, Scope);
  Code Made = Try();
  if (!Made)
    std::tie(Out, Scope) = std::move(Before);
  return Made;
}

} // namespace backend_tidy::verify
