#include "driver/Survey.h"

#include "driver/Python.h"
#include "driver/cache/Assembly.h"
#include "driver/project/FileKinds.h"
#include "driver/system/Progress.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace backend_tidy {
namespace {

class Surveyor : HarvestOptions {
public:
  Surveyor(const HarvestOptions &Options, cache::Store *Cache,
           ArrayRef<std::string> Paths, const PythonFiles &Python)
      : HarvestOptions(Options), Kept(Cache, Config), Paths(Paths),
        Python(Python) {}

  void addListed(const Database &Sources) {
    add(Sources.files());
    Out.Skipped = Sources.skipped();
    for (const auto &[Reason, Files] : Sources.omissions())
      for (const std::string &File : Files)
        if (isAskedFor(File))
          Out.Remarks.push_back({{File}, "skipped: " + Reason});
    if (!Sources.files().empty())
      cache::enrol(Sources.files(), Entries, Config, Kept);
  }

  void add(ArrayRef<SourceFile> Files) {
    for (const auto &[File, Parsed] :
         zip_equal(Files, harvest(Files, Kept, *this)))
      keep(File, *Parsed);
  }

  [[nodiscard]] bool hasSeen(StringRef Path) const {
    return Seen.contains(Path) || any_of(Seen.keys(), [&](StringRef File) {
             return isInside(File, Path);
           });
  }

  Survey finish(const std::optional<Location> &Explained, SourceText &Text) {
    const Progress Status;
    Status.show("following values through the project");
    Results Whole = cache::analyse(Entries, Config, Kept, Jobs, Explained);
    Out.Functions = std::move(Whole.Functions);
    Out.Reasons = std::move(Whole.Reasons);
    std::vector<Finding> Quiet;
    addPython(Whole.Findings, Quiet);
    Status.clear();
    Out.Sinks = Whole.Sinks.size();
    Out.Calls = std::move(Whole.Sinks);
    Out.Calls.merge(Whole.Others);
    append_range(Out.Warnings, Whole.Gaps);
    sort(Out.Warnings);
    sort(Out.Errors);
    Out.HasNativeCode = !Entries.empty();
    for (const Finding &Found : Quiet)
      Out.Silenced.insert({Found.Where, Found.Where, Found.Rule});
    append_range(Quiet, Whole.Findings);
    Out.Silenced.merge(dropSuppressed(Whole.Findings, Text));
    copy_if(Text.unpaired(), std::back_inserter(Out.Remarks),
            [&](const Gap &One) { return isAskedFor(One.Where.File); });
    Out.Findings = narrow(Out.Everywhere = std::move(Whole.Findings));
    Out.Suppressed = narrow(std::move(Quiet)).size() - Out.Findings.size();
    for (const StringRef File : Seen.keys())
      if (isAskedFor(File))
        Out.Seen.push_back(File.str());
    copy_if(Paths, std::back_inserter(Out.Unseen),
            [&](StringRef Path) { return !hasSeen(Path); });
    return std::move(Out);
  }

private:
  [[nodiscard]] bool isAskedFor(StringRef File) const {
    return any_of(Paths, [&](StringRef Path) { return isInside(File, Path); });
  }

  [[nodiscard]] std::vector<Finding> narrow(std::vector<Finding> All) const {
    keepPathsThrough(All, [&](StringRef File) { return isAskedFor(File); });
    return All;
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
    count(File.Path, Parsed.Failure, File.Doubt);
  }

  void count(StringRef File, std::optional<Gap> Failure, StringRef Doubt = "") {
    if (Counted.insert(File).second)
      ++(Failure ? Out.Failed : Out.Analysed);
    if (!Failure)
      return;
    Location &At = Failure->Where;
    if (At.Line == 0)
      At.Line = At.Column = 1;
    if (At.File != File)
      Failure->Reason.insert(Failure->Reason.rfind("; "),
                             " (while parsing " + displayPath(File) + ")");
    if (!Doubt.empty())
      Failure->Reason.insert(0, Doubt.str() +
                                    ", and only what parsed is checked: ");
    const bool IsAllowed =
        Config.mayFailToParse(File) || Config.mayFailToParse(At.File);
    if (StringRef Reason = Failure->Reason;
        IsAllowed && Reason.consume_back(AllowanceAdvice))
      Failure->Reason =
          Reason.rsplit("; ").first.str() + "; only what parses is checked";
    const bool IsError = Doubt.empty() && !IsAllowed &&
                         (isAskedFor(File) || isAskedFor(At.File));
    (IsError ? Out.Errors : Out.Warnings).push_back(std::move(*Failure));
  }

  std::string keyOfPython(const std::string &File) {
    return Kept.keyOf({File, Kept.stampOf(File)}, Config.Rules);
  }

  void addPython(std::vector<Finding> &Findings,
                 std::vector<Finding> &Suppressed) {
    set_union(Seen, Python.Relevant);
    set_union(Seen, Python.Others);
    const auto Add = [&](StringRef File, const PythonResults &Checked) {
      count(File, Checked.Failure);
      append_range(Suppressed, Checked.Suppressed);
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

  cache::Shelf Kept;
  ArrayRef<std::string> Paths;
  const PythonFiles &Python;
  std::vector<const cache::Entry *> Entries;
  DenseSet<const cache::Entry *> Parts;
  StringSet<> Seen, Counted;
  Survey Out;
};

} // namespace

Expected<Survey> survey(const Scope &Wanted, const HarvestOptions &Options,
                        cache::Store *Cache, SourceText &Text) {
  const Configuration &Config = Options.Config;
  const PythonFiles Python =
      findPython(Config, Wanted.CoversAllPython ? Config.Roots : Wanted.Paths,
                 Wanted.Changed);
  Expected<Database> Sources =
      Python.areAllThereIs() ||
              (!Python.AreBesideNativeCode && any_of(Wanted.Changed, isPython))
          ? Database(Config)
          : Database::open(Config, Wanted.Flags, Wanted.Paths, Wanted.Changed);
  if (!Sources)
    return Sources.takeError();
  Surveyor Whole(Options, Cache, Wanted.Paths, Python);
  Whole.addListed(*Sources);
  // A header is analysed through the files that include it, if there are any.
  std::vector<SourceFile> Headers;
  for (const std::string &Path : Wanted.Paths)
    if (isHeader(Path) && Config.isProjectFile(Path) &&
        Config.Tree.holds(Path) && !Whole.hasSeen(Path))
      if (std::optional<SourceFile> Header = Sources->infer(Path))
        Headers.push_back(std::move(*Header));
  Whole.add(Headers);
  Survey Done = Whole.finish(Wanted.Explained, Text);
  // A change may delete all that a path held.
  erase_if(Done.Unseen, [&](StringRef Path) {
    return any_of(Wanted.Changed, [&](StringRef File) {
      return isInside(File, Path) && isCode(File) && !Config.Tree.holds(File);
    });
  });
  return Done;
}

} // namespace backend_tidy
