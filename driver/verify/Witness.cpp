#include "driver/verify/Witness.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy::verify {

/// Each may cost a build. A backend's many kernels tend to fail alike.
constexpr size_t MaxOriginsTried = 5;

/// The ways to call one origin, the likeliest first.
static std::vector<Setting> settingsFor(const Units &Project,
                                        const ParsedUnit &Around,
                                        const Trigger &Planned) {
  const Symptom Shows = Planned.Shows;
  const bool IsStrided =
      Shows == Symptom::UnsupportedStrides || Shows == Symptom::ChangedStrides;
  const Setting Usual{.Planned = &Planned,
                      .UsesProbes = IsStrided || Shows == Symptom::MissedWrite,
                      .IsStrided = IsStrided};
  std::vector<Setting> All{Usual};
  // No path was followed to such a call, and it may lie behind a device test.
  if (Shows == Symptom::MissedWrite && Planned.Device.empty())
    for (const model::TensorKind &Kind : Project.Configured.Kinds)
      if (Kind.Axis == model::TensorKind::Device &&
          Kind.Holds == model::Storage::None &&
          Around.Holds->Torch.valueOf(Kind))
        All.emplace_back(Usual).Device = Kind.Name;
  // The analysis does not follow tests of a tensor's type.
  if (Planned.Element.empty())
    for (const char *Element : {"int64_t", "c10::Half", "int32_t", "uint8_t"})
      All.emplace_back(Usual).Element = Element;
  // These come last, since code that finds them null may set itself up.
  if (!Around.Holds->GlobalHandles.empty())
    All.emplace_back(Usual).SetsGlobals = true;
  return All;
}

static Expected<std::optional<Body>> writeControl(const Units &Project,
                                                  const ParsedUnit &Around,
                                                  size_t Calls,
                                                  Setting Chosen) {
  const Trigger &Planned = *Chosen.Planned;
  const Plan &Harmless = Planned.Shows == Symptom::ChangedStrides
                             ? Planned.Faulty
                             : Planned.Control;
  if (Harmless.empty())
    return std::nullopt;
  Chosen.IsStrided = false;
  if (Planned.Shows == Symptom::MissingStorage ||
      Planned.Shows == Symptom::UnsupportedStrides)
    Chosen.Device = Chosen.Destination = "";
  return InputWriter::write(Project, Around,
                            ArrayRef(Harmless).take_front(Calls), Chosen);
}

static Error addWitnesses(const Units &Project, const Finding &Found,
                          const Origin &From, std::vector<Witness> &Out) {
  const Trigger &Planned = From.Trigger;
  if (!Planned.Obstacle.empty())
    return createStringError(Planned.Obstacle);
  if (Planned.Shows == Symptom::None)
    return createStringError("no run can show a fault of this rule");
  // The first calls alone may show the fault, or one that masks it.
  ArrayRef<PlannedCall> Calls = Planned.Faulty;
  while (Calls.size() > 1 && !Project.calling(Calls))
    Calls = Calls.drop_back();
  const ParsedUnit *Around = Project.calling(Calls);
  if (!Around)
    return createStringError("no other code can call '" +
                             Planned.Faulty.front().Function +
                             "' by name; cover it with a test, and use --run");
  if (Around->HasErrors)
    return createStringError("'" + displayPath(Around->File.Path) +
                             "' has errors, and so cannot be built");
  if (Around->File.Path.find_first_of("\"\r\n") != std::string::npos)
    return createStringError("no #include can name its file; rename that");

  for (const Setting &Chosen : settingsFor(Project, *Around, Planned)) {
    Expected<Body> Faulty = InputWriter::write(Project, *Around, Calls, Chosen);
    if (!Faulty)
      return createStringError(toString(Faulty.takeError()) +
                               "; add a caller that has one, or use --run");
    const bool IsOtherType = Chosen.Element != Planned.Element;
    if (IsOtherType && !Faulty->HasTensors)
      continue;
    std::optional<Body> Control;
    if (Error Failed = writeControl(Project, *Around, Calls.size(), Chosen)
                           .moveInto(Control))
      return createStringError("for a harmless input to compare with, " +
                               toString(std::move(Failed)));
    Out.push_back({&Found, &From, Around, Calls.size(), std::move(*Faulty),
                   std::move(Control), IsOtherType});
  }
  return Error::success();
}

Expected<std::vector<Witness>> writeWitnesses(const Units &Project,
                                              const Finding &Found) {
  std::vector<Witness> All;
  std::string FirstReason;
  size_t Tried = 0;
  for (const Origin &From : Found.Origins) {
    std::string Reason = toString(addWitnesses(Project, Found, From, All));
    if (Reason.empty() && ++Tried == MaxOriginsTried)
      break;
    if (FirstReason.empty())
      FirstReason = std::move(Reason);
  }
  if (All.empty())
    return createStringError(FirstReason);
  return All;
}

/// Keeps the user's text from ending its comment, or from continuing it.
static std::string comment(const Twine &Text) {
  std::string Safe = Text.str();
  std::ranges::replace_if(
      Safe, [](char C) { return C == '\\' || (isASCII(C) && !isPrint(C)); },
      '?');
  return "// " + Safe + ".\n";
}

static void writeBody(raw_ostream &Out, StringRef Name, const Body &Written) {
  Out << "static void " << Name << "(void) {\n";
  for (const StringRef Line : Written.Lines)
    Out << (Line.starts_with("#") ? "" : "  ") << Line << '\n';
  Out << "}\n\n";
}

static void writeWrapper(raw_ostream &Out, const Interception &Sink,
                         bool IsCxx) {
  std::vector<std::string> Declared;
  std::vector<std::string> Passed;
  for (const auto [Index, CxxType] : enumerate(Sink.Parameters)) {
    Passed.push_back("a" + utostr(Index));
    Declared.push_back(CxxType + (CxxType.ends_with('*') ? "" : " ") +
                       Passed.back());
  }
  const auto Quoted = [](StringRef Text) {
    std::string Literal;
    raw_string_ostream(Literal).write_escaped(Text);
    return "\"" + Literal + "\"";
  };
  const auto Head = [&](StringRef Prefix) {
    return formatv("{0}{1} {2}{3}({4})", IsCxx ? "extern \"C\" " : "",
                   Sink.Result, Prefix, Sink.Symbol, join(Declared, ", "))
        .str();
  };
  Out << comment("No layer sees " + Sink.Name + ", so the linker wraps it")
      << Head("__real_") << ";\n"
      << Head("__wrap_") << " {\n  ";
  if (Sink.Structure.empty())
    Out << "witnessRequireNonzero(" << Quoted(Sink.Name) << ", "
        << Quoted(Sink.Needs.Label) << ", " << Quoted(Sink.Needs.Vuid);
  else
    Out << "witnessInspect(" << Quoted(Sink.Name) << ", "
        << Quoted(Sink.Structure);
  Out << ", " << Passed[Sink.Argument] << ");\n  "
      << (Sink.Result == "void" ? "" : "return ") << "__real_" << Sink.Symbol
      << "(" << join(Passed, ", ") << ");\n}\n\n";
}

WitnessFile::WitnessFile(ArrayRef<const Witness *> Held,
                         ArrayRef<Interception> Wrapped)
    : Held(Held) {
  const ParsedUnit &Around = *Held.front()->Around;
  raw_string_ostream Out(Text);
  const bool HasMain = Around.Holds->Symbols.contains("main");
  Out << "// Written by `backend-tidy verify`. It exits with 1 while the fault "
         "is there.\n"
      << (HasMain ? "#define main project_main\n" : "") << "#include \""
      << Around.File.Path << "\"\n"
      << (HasMain ? "#undef main\n" : "") << '\n';
  std::set<std::string> Headers{"backend-tidy/Witness.h"};
  for (const Witness *One : Held) {
    Headers.insert(One->Faulty.Headers.begin(), One->Faulty.Headers.end());
    if (One->Control)
      Headers.insert(One->Control->Headers.begin(),
                     One->Control->Headers.end());
  }
  for (const std::string &Header : Headers)
    Out << "#include <" << Header << ">\n";
  Out << '\n';

  std::string Table;
  const auto Write = [&](const Witness &One, bool IsControl) {
    const std::string Name = nameOf(One, IsControl);
    writeBody(Out, Name, IsControl ? *One.Control : One.Faulty);
    Table += formatv("      {{\"{0}\", {0}},\n", Name);
  };
  for (const Witness *One : Held) {
    FirstLines.push_back(count(Text, '\n') + 1);
    Out << comment(sys::path::filename(One->Of->Where.File) + ":" +
                   Twine(One->Of->Where.Line) + ": " + One->From->Message);
    Write(*One, /*IsControl=*/false);
    if (!One->Control)
      continue;
    Out << comment("The same with a harmless input");
    Write(*One, /*IsControl=*/true);
  }
  FirstLines.push_back(count(Text, '\n') + 1);
  for (const Interception &Sink : Wrapped)
    writeWrapper(Out, Sink, Around.Holds->IsCxx);
  Out << "int main(int argc, char **argv) {\n"
         "  static const struct WitnessEntry all[] = {\n"
      << Table
      << "      {0, 0}};\n"
         "  return witnessMain(argc, argv, all);\n"
         "}\n";
}

std::string WitnessFile::nameOf(const Witness &One, bool IsControl) const {
  return (IsControl ? "witness_control_" : "witness_") +
         itostr(find(Held, &One) - Held.begin() + 1);
}

const Witness *WitnessFile::at(unsigned Line) const {
  const size_t Next = upper_bound(FirstLines, Line) - FirstLines.begin();
  return Next == 0 || Next > Held.size() ? nullptr : Held[Next - 1];
}

} // namespace backend_tidy::verify
