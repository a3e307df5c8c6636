#include "driver/parse/Python.h"

#include "driver/config/Embedded.h"
#include "driver/project/FileKinds.h"
#include "driver/support/Files.h"
#include "driver/support/Process.h"
#include "driver/support/Scratch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using backend_tidy::model::TensorKind;

namespace backend_tidy {

static bool isRelevant(const Configuration &Config, const std::string &Path) {
  constexpr std::array<std::pair<StringLiteral, StringLiteral>, 5> Words{
      {{"torch-storage-access", "storage("},
       {"torch-storage-access", "storage ("},
       {"torch-storage-access", "storage_type"},
       {"torch-storage-access", "data_ptr"},
       {"torch-preserve-memory-format", "contiguous_format"}}};
  const std::optional<std::string> Text = Config.Tree.read(Path);
  for (const auto &[Name, Word] : Words)
    // One that cannot be read, or is in UTF-16, gets its error from Python.
    if (Config.enables(Name) && (!Text || StringRef(*Text).contains(Word) ||
                                 StringRef(*Text).contains('\0')))
      return true;
  return false;
}

PythonFiles findPython(const Configuration &Config, ArrayRef<std::string> Paths,
                       ArrayRef<std::string> Changed) {
  PythonFiles Found;
  std::set<std::string> Seen;
  const auto Consider = [&](const std::string &Given) {
    if (!isPython(Given))
      return;
    if (const std::string File = canonicalPath(Given);
        sys::fs::is_regular_file(Config.Tree.locate(File)) &&
        Config.isProjectFile(File))
      Seen.insert(File);
  };
  for (const std::string &Path : Paths)
    forEachFileIn(Path, [&](const std::string &Given) {
      Found.AreBesideNativeCode |=
          isNativeCode(Given) && Config.Tree.holds(Given);
      Consider(Given);
    });
  for_each(Changed, Consider);
  for (const std::string &File : Seen)
    (isRelevant(Config, File) ? Found.Relevant : Found.Others).push_back(File);
  return Found;
}

/// What Python calls a device or a layout, as in "xla" and torch.sparse_csr.
static json::Array namesOf(const TensorKind &Kind) {
  if (Kind.Axis == TensorKind::Device)
    return json::Array{Kind.Name == "PrivateUse1"
                           ? "privateuseone"
                           : StringRef(Kind.Name).lower(),
                       StringRef(Kind.Label).lower()};
  return json::Array{StringSwitch<std::string>(Kind.Name)
                         .Case("Sparse", "sparse_coo")
                         .Case("Mkldnn", "_mkldnn")
                         .Default(convertToSnakeFromCamelCase(Kind.Name))};
}

static json::Array textsOf(ArrayRef<std::string> All) {
  return json::Array(
      map_range(All, [](StringRef One) { return json::fixUTF8(One); }));
}

static json::Value requestFor(const Configuration &Config,
                              ArrayRef<std::string> Files) {
  constexpr std::array<StringLiteral, 3> Axes{"device", "layout", "wrapper"};
  constexpr std::array<StringLiteral, 3> Storages{"none", "placeholder",
                                                  "real"};
  std::vector<std::string> Contents;
  for (const std::string &File : Files)
    Contents.push_back(Config.Tree.locate(File));
  json::Array Kinds;
  for (const TensorKind &Kind : Config.Settings.Kinds)
    if (Kind.Axis != TensorKind::Wrapper)
      Kinds.push_back(
          json::Object{{"axis", Axes[Kind.Axis]},
                       {"storage", Storages[static_cast<size_t>(Kind.Holds)]},
                       {"label", json::fixUTF8(Kind.Label)},
                       {"names", namesOf(Kind)},
                       {"tests", textsOf(Kind.Tests)},
                       {"conversions", textsOf(Kind.Conversions)}});
  return json::Object{
      {"kinds", std::move(Kinds)},
      {"rules", json::Array(map_range(Config.Rules,
                                      [](const Rule *R) { return R->Name; }))},
      {"files", textsOf(Contents)}};
}

static Expected<json::Value> ask(const json::Value &Request) {
  const ErrorOr<std::string> Python = sys::findProgramByName("python3");
  if (!Python)
    return createStringError(
        "there is no python3 on the PATH; install the package "
        "python3, or list '*.py' under 'exclude'");
  Expected<std::unique_ptr<Scratch>> Folders = Scratch::create();
  if (!Folders)
    return Folders.takeError();
  const std::string Folder = (*Folders)->folder();
  const std::string In = Folder + "/request.json";
  const std::string Out = Folder + "/response.json";
  const std::string Log = Folder + "/log";
  Error Failed = writeFile(In, formatv("{0}", Request).str());
  for (const EmbeddedFile &File : embeddedFiles())
    if (File.Path.ends_with(".py"))
      Failed =
          joinErrors(std::move(Failed),
                     writeFile(joinPath(Folder, sys::path::filename(File.Path)),
                               File.Text));
  if (Failed)
    return Failed;
  // Isolated, so that no module of the project's or the user's is imported.
  if (const Ending Ended =
          run({{*Python, "-I", "-S", "-B", Folder, In, Out}, "", Log});
      !Ended.Succeeded) {
    const std::string Said = readFile(Log).value_or("");
    return createStringError("python3, which must be 3.9 or later, " +
                             Ended.How + ": " +
                             StringRef(Said).rtrim().rsplit('\n').second);
  }
  return json::parse(readFile(Out).value_or(""));
}

static Location placeIn(const std::string &File, const json::Object &Keys) {
  return {File, static_cast<unsigned>(Keys.getInteger("line").value_or(1)),
          static_cast<unsigned>(Keys.getInteger("column").value_or(1))};
}

static Finding findingIn(const std::string &File, const json::Object &Keys) {
  const auto Text = [&](StringRef Key) {
    return Keys.getString(Key).value_or("").str();
  };
  const Location Where = placeIn(File, Keys);
  // The module tells apart functions of one name, as a namespace would.
  const std::string Function =
      (sys::path::stem(File) + "." + Text("function")).str();
  Origin From{Function, Where, {Where}, Text("message"), Text("input")};
  if (!From.Input.empty())
    From.Notes.push_back(
        {Where, "with " + From.Input + ", in '" + Text("function") + "'"});
  Trigger &Planned = From.Trigger;
  Planned.Shows = Text("rule") == "torch-storage-access"
                      ? Symptom::MissingStorage
                      : Symptom::ChangedStrides;
  Planned.Faulty = {{/*Id=*/0, Text("function"), Where}};
  Planned.Subject = Text("subject");
  for (const json::Value &Kind : *Keys.getArray("kinds"))
    Planned.Kinds.emplace_back(*Kind.getAsString());
  return {Text("rule"), Where, Function, {std::move(From)}};
}

std::vector<KernelCalls> findKernelCalls(const Configuration &Config,
                                         ArrayRef<std::string> Files,
                                         ArrayRef<std::string> Kernels) {
  json::Value Request = requestFor(Config, Files);
  (*Request.getAsObject())["kernels"] = textsOf(Kernels);
  const std::optional<json::Value> Response =
      Files.empty() ? std::nullopt : expectedToOptional(ask(Request));
  std::vector<KernelCalls> All;
  if (!Response)
    return All;
  for (const json::Value &Result : *Response->getAsArray()) {
    KernelCalls &Out = All.emplace_back();
    const json::Object &Keys = *Result.getAsObject();
    if (Keys.getString("error"))
      continue;
    for (const json::Value &Name : *Keys.getArray("defines"))
      Out.Defined.emplace_back(*Name.getAsString());
    for (const json::Value &Call : *Keys.getArray("calls")) {
      const json::Object &Of = *Call.getAsObject();
      Out.Calls.push_back(
          {Of.getString("name")->str(), Of.getString("arguments")->str(),
           *Of.getBoolean("native"), *Of.getBoolean("guarded")});
    }
  }
  return All;
}

std::vector<PythonResults> checkPython(const Configuration &Config,
                                       ArrayRef<std::string> Files) {
  std::vector<PythonResults> All(Files.size());
  if (Files.empty())
    return All;
  Expected<json::Value> Response = ask(requestFor(Config, Files));
  if (!Response) {
    const std::string Reason = toString(Response.takeError());
    for (const auto &[File, Out] : zip(Files, All))
      Out.Failure = {{File, 1, 1}, IncompleteReason::MissingTool, Reason};
    return All;
  }
  for (const auto &[File, Out, Result] :
       zip(Files, All, *Response->getAsArray())) {
    const json::Object &Keys = *Result.getAsObject();
    if (const std::optional<StringRef> Failure = Keys.getString("error")) {
      Out.Failure = {placeIn(File, Keys), IncompleteReason::ParseError,
                     Failure->str()};
      continue;
    }
    for (const json::Value &Found : *Keys.getArray("findings"))
      (*Found.getAsObject()->getBoolean("suppressed") ? Out.Suppressed
                                                      : Out.Findings)
          .push_back(findingIn(File, *Found.getAsObject()));
  }
  return All;
}

} // namespace backend_tidy
