#include "driver/verify/Witness.h"

#include "driver/project/FileKinds.h"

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
                      .IsStrided = IsStrided,
                      .Subject = Shows == Symptom::StridesMatter ? Skew::Gaps
                                 : Shows == Symptom::OffsetMatters
                                     ? Skew::Offset
                                     : Skew::None};
  std::vector<Setting> All{Usual};
  // A tensor that is made like the subject has its order of axes, but no gaps.
  if (Shows == Symptom::StridesMatter)
    All.emplace_back(Usual).Subject = Skew::Transposed;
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
  // Nor does a syntax rule say which shapes get to its line, or a path which
  // get past its sink.
  if (Shows == Symptom::DeadMemory || Shows == Symptom::FaultyCopy ||
      Usual.comparesValues())
    for (const auto &[Rank, Length] : {std::pair(4, 2), {1, 1}, {4, 4}, {3, 3}})
      All.emplace_back(Usual).Sizes = {Rank, Length};
  // These come last, since code that finds them null may set itself up.
  if (!Around.Holds->GlobalHandles.empty())
    All.emplace_back(Usual).SetsGlobals = true;
  return All;
}

static Expected<std::optional<Body>> writeControl(const Units &Project,
                                                  const Witness &For) {
  Setting Chosen = For.Chosen;
  const Trigger &Planned = *Chosen.Planned;
  if (Planned.Control.empty() && Planned.Shows != Symptom::ChangedStrides &&
      !Chosen.comparesValues())
    return std::nullopt;
  Chosen.IsStrided = false;
  Chosen.Subject = Chosen.comparesLayouts() ? Skew::None : Skew::Cloned;
  if (Planned.Shows == Symptom::MissingStorage ||
      Planned.Shows == Symptom::UnsupportedStrides)
    Chosen.Device = Chosen.Destination = "";
  return InputWriter::write(
      Project, *For.Around,
      Planned.Control.empty()
          ? ArrayRef(For.Calls)
          : ArrayRef(Planned.Control).take_front(For.Calls.size()),
      Chosen);
}

Expected<Witness> rewriteWitness(const Units &Project, const Witness &Like,
                                 Setting Chosen) {
  Witness Made{Like.Of, Like.From, Like.Around, Like.Calls, std::move(Chosen)};
  if (Error Failed =
          InputWriter::write(Project, *Made.Around, Made.Calls, Made.Chosen)
              .moveInto(Made.Faulty))
    return Failed;
  if (Error Failed = writeControl(Project, Made).moveInto(Made.Control))
    return createStringError("for a harmless input to compare with, " +
                             toString(std::move(Failed)));
  return Made;
}

/// The calls that witnesses for \p Planned start with.
static std::vector<Plan> plansFor(const Units &Project,
                                  const Trigger &Planned) {
  // The first calls alone may show the fault, or one that masks it.
  Plan Calls = Planned.Faulty;
  while (Calls.size() > 1 && !Project.calling(Calls))
    Calls.pop_back();
  // A search has started where a caller could. A syntax rule has not looked.
  if (!is_contained({Symptom::DeadMemory, Symptom::MissedWrite,
                     Symptom::ChangedStrides, Symptom::WrongStructureType},
                    Planned.Shows))
    return {Calls};
  std::vector<Plan> All;
  for (PlannedCall &Start :
       Project.startsFor(Calls.front(), /*SkipsInternal=*/Planned.Shows ==
                                            Symptom::DeadMemory))
    All.push_back({std::move(Start)});
  return All;
}

static Error addWitnesses(const Units &Project, const Finding &Found,
                          const Origin &From, const Plan &Calls,
                          std::vector<Witness> &Out) {
  const Trigger &Planned = From.Trigger;
  const ParsedUnit *Around = Project.calling(Calls);
  if (!Around)
    return createStringError("no other code can call '" +
                             Calls.front().Function +
                             "' by name; cover it with a test, and use --run");
  if (isGpuSource(Around->File.Path))
    return createStringError("'" + displayPath(Around->File.Path) +
                             "' needs a GPU, and a witness runs on none");
  if (Around->HasErrors)
    return createStringError("'" + displayPath(Around->File.Path) +
                             "' has errors, and so cannot be built");
  if (Around->File.Path.find_first_of("\"\r\n") != std::string::npos)
    return createStringError("no #include can name its file; rename that");

  for (const Setting &Chosen : settingsFor(Project, *Around, Planned)) {
    Expected<Witness> Made =
        rewriteWitness(Project, {&Found, &From, Around, Calls, Chosen}, Chosen);
    if (!Made)
      return Made.takeError();
    // A tensor of another type may be what makes a conversion copy it.
    Made->IsAfterThrow = Chosen.Sizes || (Chosen.Element != Planned.Element &&
                                          !Made->isSanitized());
    if ((!Chosen.Sizes && Chosen.Element == Planned.Element) ||
        Made->Faulty.HasTensors)
      Out.push_back(std::move(*Made));
  }
  return Error::success();
}

static bool canRun(const Trigger &Planned) {
  return Planned.Obstacle.empty() && Planned.Shows != Symptom::None;
}

/// Those first whose calls can all be made, and then those with the fewest.
static SmallVector<const Origin *> likeliestOrigins(const Units &Project,
                                                    const Finding &Found) {
  auto Sorted = to_vector(make_pointer_range(Found.Origins));
  std::ranges::stable_sort(Sorted, {}, [&](const Origin *One) {
    const Plan &Calls = One->Trigger.Faulty;
    return std::pair(!Project.calling(Calls), Calls.size());
  });
  return Sorted;
}

Expected<std::vector<Witness>> writeWitnesses(const Units &Project,
                                              const Finding &Found) {
  std::vector<Witness> All;
  std::string FirstReason;
  size_t Tried = 0;
  const auto Note = [&](StringRef Reason) {
    Tried += Reason.empty() ? 1 : 0;
    if (FirstReason.empty())
      FirstReason = Reason;
  };
  for (const Origin *From : likeliestOrigins(Project, Found)) {
    const Trigger &Planned = From->Trigger;
    if (!canRun(Planned))
      Note(Planned.Obstacle.empty() ? "no run can show a fault of this rule"
                                    : StringRef(Planned.Obstacle));
    else if (Tried < MaxOriginsTried)
      for (const Plan &Calls : plansFor(Project, Planned))
        // A part of the calls is only worth a build if it is all there is.
        if (All.empty() || Calls.size() == Planned.Faulty.size())
          Note(toString(addWitnesses(Project, Found, *From, Calls, All)));
  }
  if (All.empty())
    return createStringError(FirstReason);
  return All;
}

std::vector<const ParsedUnit *> unitsAround(const Units &Project,
                                            const Finding &Found) {
  std::vector<const ParsedUnit *> All;
  size_t Tried = 0;
  for (const Origin *From : likeliestOrigins(Project, Found))
    if (canRun(From->Trigger) && Tried++ < 2 * MaxOriginsTried)
      for (const Plan &Calls : plansFor(Project, From->Trigger))
        if (const ParsedUnit *Around = Project.calling(Calls))
          All.push_back(Around);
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
  const auto Head = [&](StringRef Prefix) {
    return formatv("{0}{1} {2}{3}({4})", IsCxx ? "extern \"C\" " : "",
                   Sink.Result, Prefix, Sink.Symbol, join(Declared, ", "))
        .str();
  };
  Out << comment("No layer sees " + Sink.Name + ", so the linker wraps it")
      << Head("__real_") << ";\n"
      << Head("__wrap_") << " {\n  ";
  if (Sink.Structure.empty())
    Out << "witnessRequireNonzero(" << stringLiteral(Sink.Name) << ", "
        << stringLiteral(Sink.Needs.Label) << ", "
        << stringLiteral(Sink.Needs.Vuid);
  else
    Out << "witnessInspect(" << stringLiteral(Sink.Name) << ", "
        << stringLiteral(Sink.Structure);
  Out << ", " << Passed[Sink.Argument] << ");\n  ";
  if (!Sink.Structure.empty())
    Out << formatv("{0} = witnessRepair({1}, {2}, {0});\n  ",
                   Passed[Sink.Argument], stringLiteral(Sink.Name),
                   stringLiteral(Sink.Structure));
  Out << (Sink.Result == "void" ? "" : "return ") << "__real_" << Sink.Symbol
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
      << (HasMain ? "#define main project_main\n" : "");
  if (Around.Joined)
    Out << "#include \"" << Around.Joined->File.Path << "\"\n";
  Out << "#include \"" << Around.File.Path << "\"\n"
      << (HasMain ? "#undef main\n" : "");
  for (const std::string &Header : Around.Fixtures)
    Out << "#include \"" << Header << "\"\n";
  Out << '\n';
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
