#include "driver/Survey.h"

#include "driver/Progress.h"
#include "driver/SourceText.h"
#include "driver/cache/Assembly.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace backend_tidy {
namespace {

class Surveyor : SurveyOptions {
public:
  explicit Surveyor(const SurveyOptions &Options) : SurveyOptions(Options) {}

  void add(ArrayRef<SourceFile> Files) {
    for (const auto &[File, Parsed] :
         zip_equal(Files, harvest(Files, Kept, *this)))
      keep(File, *Parsed);
  }

  void enrol(ArrayRef<SourceFile> Files) {
    if (!Files.empty())
      cache::enrol(Files, Entries, Config, Kept);
  }

  [[nodiscard]] bool hasSeen(StringRef Path) const {
    return any_of(Seen.keys(),
                  [&](StringRef File) { return isInside(File, Path); });
  }

  Survey finish(SourceText &Text) {
    const Progress Status;
    Status.show("following values through the project");
    Results Whole = cache::analyse(Entries, Config, Kept, Jobs);
    addPython(Whole.Findings);
    Status.clear();
    Out.Sinks = Whole.Sinks.size();
    Out.Calls = std::move(Whole.Sinks);
    Out.Calls.merge(Whole.Others);
    append_range(Out.Warnings, Whole.Gaps);
    sort(Out.Warnings);
    sort(Out.Errors);
    for (Finding &Found : Whole.Findings) {
      erase_if(Found.Origins, [&](const Origin &From) {
        return none_of(From.Steps, [&](const Location &Step) {
          return isAskedFor(Step.File);
        });
      });
      if (!Found.Origins.empty())
        Out.Findings.push_back(std::move(Found));
    }
    Out.Suppressed += dropSuppressed(Out.Findings, Text);
    copy_if(Paths, std::back_inserter(Out.Unseen),
            [&](StringRef Path) { return !hasSeen(Path); });
    return std::move(Out);
  }

private:
  [[nodiscard]] bool isAskedFor(StringRef File) const {
    return any_of(Paths, [&](StringRef Path) { return isInside(File, Path); });
  }

  void keep(const SourceFile &File, const cache::Entry &Parsed) {
    Entries.push_back(&Parsed);
    std::shared_ptr<verify::Catalogue> Holds;
    if (!Parsed.Catalogue.Bytes.empty()) {
      Holds =
          cache::decode<decltype(Holds)>(Parsed.Catalogue.Bytes, Kept.root());
      Out.Units.push_back({File, Holds, Parsed.Failure.has_value()});
    }
    Seen.insert(File.Path);
    for (const cache::Entry *Part : Kept.chainOf(Parsed)) {
      if (Holds)
        noteLibraries(Part->Inputs, *Holds);
      if (Parts.insert(Part).second)
        for (const std::string &Input : Part->Inputs)
          if (Config.isProjectFile(Input))
            Seen.insert(Input);
    }
    count(File.Path, Parsed.Failure);
  }

  void count(StringRef File, std::optional<Gap> Failure) {
    ++(Failure ? Out.Failed : Out.Analysed);
    if (!Failure)
      return;
    Location &At = Failure->Where;
    if (At.Line == 0)
      At.Line = At.Column = 1;
    if (At.File != File)
      Failure->Reason.insert(Failure->Reason.rfind("; "),
                             " (while parsing " + displayPath(File) + ")");
    const bool IsError = (isAskedFor(File) || isAskedFor(At.File)) &&
                         !Config.mayFailToParse(File) &&
                         !Config.mayFailToParse(At.File);
    (IsError ? Out.Errors : Out.Warnings).push_back(std::move(*Failure));
  }

  std::string keyOfPython(const std::string &File) {
    return Kept.keyOf({File, Kept.stampOf(File)}, Config.Rules);
  }

  void addPython(std::vector<Finding> &Findings) {
    Seen.insert_range(Python.Relevant);
    Seen.insert_range(Python.Others);
    const auto Add = [&](StringRef File, const PythonResults &Checked) {
      count(File, Checked.Failure);
      Out.Suppressed += Checked.Suppressed;
      append_range(Findings, Checked.Findings);
    };
    std::vector<std::string> Changed;
    for (const std::string &File : Python.Relevant)
      if (const auto Earlier = Kept.load<PythonResults>(keyOfPython(File)))
        Add(File, *Earlier);
      else
        Changed.push_back(File);
    for (const auto &[File, Checked] :
         zip_equal(Changed, checkPython(Config, Changed))) {
      Add(File, Checked);
      // Another python3 may do better.
      if (!Checked.Failure)
        Kept.save(keyOfPython(File), Checked);
    }
    settle(Findings);
  }

  std::vector<const cache::Entry *> Entries;
  DenseSet<const cache::Entry *> Parts;
  StringSet<> Seen;
  Survey Out;
};

} // namespace

Survey survey(const Database &Sources, const SurveyOptions &Options,
              SourceText &Text) {
  Surveyor Whole(Options);
  Whole.add(Sources.files());
  Whole.enrol(Sources.files());
  // A header is analysed through the files that include it, if there are any.
  std::vector<SourceFile> Headers;
  for (const std::string &Path : Options.Paths)
    if (isHeader(Path) && Options.Config.isProjectFile(Path) &&
        !Whole.hasSeen(Path))
      if (std::optional<SourceFile> Header = Sources.infer(Path))
        Headers.push_back(std::move(*Header));
  Whole.add(Headers);
  return Whole.finish(Text);
}

} // namespace backend_tidy
