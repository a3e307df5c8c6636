#include "driver/verify/PythonWitness.h"

#include "driver/support/Files.h"
#include "driver/verify/Control.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace backend_tidy::verify {

Words pythonWitnessCommand(const Options &Chosen) {
  const ErrorOr<std::string> Python = sys::findProgramByName("python3");
  return {Python ? *Python : "python3", "-B",
          Chosen.Prefix + "/share/backend-tidy/runtime/witness/witness.py"};
}

namespace {

/// What witness.py has seen in one run.
struct PythonRun {
  [[nodiscard]] std::string text(StringRef Key) const {
    return Seen.getString(Key).value_or("").str();
  }
  [[nodiscard]] bool is(StringRef Key) const {
    return Seen.getBoolean(Key).value_or(false);
  }

  json::Object Seen;
};

} // namespace

static PythonRun runPython(StringRef Request, bool IsControl,
                           const Options &Chosen, Scratch &Folders) {
  const std::string Folder = Folders.folder();
  Launch Child{pythonWitnessCommand(Chosen),
               Folders.folder(),
               Folder + "/log",
               {},
               &Chosen.Within};
  Child.Arguments.push_back(Folder + "/request.json");
  if (Error Failed = writeFile(Child.Arguments.back(), Request))
    return {json::Object{{"obstacle", toString(std::move(Failed))}}};
  if (IsControl)
    Child.Arguments.emplace_back("control");
  Child.Arguments.push_back(Folder + "/response.json");
  const Ending Ended = run(Child);
  std::optional<json::Value> Response = expectedToOptional(
      json::parse(readFile(Child.Arguments.back()).value_or("")));
  if (!Response || !Response->getAsObject())
    return {json::Object{
        {"obstacle", "before any fault showed, python3 " + Ended.How},
        {"end", Ended.How}}};
  return {std::move(*Response->getAsObject())};
}

PythonResult provePython(const Finding &Found, const Options &Chosen,
                         Scratch &Folders) {
  const Trigger &Planned = Found.lead().Trigger;
  const std::string &Function = Planned.Faulty.front().Function;
  const bool ChecksStrides = Planned.Shows == Symptom::ChangedStrides;
  PythonResult Out{
      {},
      formatv("{0:2}\n", json::Value(json::Object{
                             {"file", json::fixUTF8(Found.Where.File)},
                             {"line", Found.Where.Line},
                             {"function", Function},
                             {"checks_strides", ChecksStrides},
                             {"subject", Planned.Subject},
                             {"kinds", Planned.Kinds}}))};
  const PythonRun Run =
      runPython(Out.Request, /*IsControl=*/false, Chosen, Folders);
  Evidence &Seen = Out.Seen;
  Seen.Observed = Run.is("lacks_torch")
                      ? "python3 cannot import torch; install it, or put a "
                        "python3 that has it first on the PATH"
                      : Run.text("obstacle");
  if (!Seen.Observed.empty())
    return Out;
  Seen.Called = Function;
  Seen.Input = Run.text("input");
  if (Run.text("fault").empty()) {
    const bool IsSound = Run.is("reached") && Run.is("has_control") &&
                         Run.text("end") == "returned";
    Seen.Reached = IsSound ? Verdict::NotReproduced : Verdict::NotRun;
    Seen.Observed =
        !IsSound        ? "before any fault showed, it " + Run.text("end") +
                              "; call the function in a test of your own"
        : ChecksStrides ? "the line ran, and the result kept the strides"
                        : "the line ran, and did not throw";
    return Out;
  }
  Seen.Reached = Verdict::Confirmed;
  Seen.Observed = Run.text("fault");
  if (!Run.is("has_control"))
    return Out;
  const PythonRun Control =
      runPython(Out.Request, /*IsControl=*/true, Chosen, Folders);
  addControl(Seen, Control.text("input"), Control.text("fault"),
             Control.text("end"), Control.is("reached"));
  return Out;
}

} // namespace backend_tidy::verify
