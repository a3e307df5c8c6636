#include "driver/analysis/ProjectAnalysis.h"

#include "driver/analysis/Advice.h"
#include "driver/analysis/ProjectSearch.h"
#include "driver/analysis/ShaderAnalysis.h"
#include "driver/analysis/Wrappers.h"
#include "driver/parse/Python.h"
#include "driver/project/FileKinds.h"
#include "driver/project/UnreadFiles.h"
#include "driver/support/Progress.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;

namespace backend_tidy {

bool Scope::holds(StringRef File) const {
  return any_of(Paths, [&](StringRef Path) { return isInside(File, Path); });
}

bool Scope::isAffectedBy(const Incomplete &One) const {
  return holds(One.Where.File) || (!One.Source.empty() && holds(One.Source)) ||
         any_of(One.Affected, [&](StringRef File) { return holds(File); });
}

namespace {

class ProjectAnalyser : ParseOptions {
public:
  ProjectAnalyser(const ParseOptions &Options, cache::Store *Cache,
                  const Scope &Wanted, const PythonFiles &Python,
                  ArrayRef<ShaderFile> Shaders)
      : ParseOptions(Options), Kept(Cache, Config), Wanted(Wanted),
        Python(Python), Shaders(Shaders) {}

  void addListed(const Database &Sources) {
    add(Sources.files());
    Out.Skipped = Sources.skipped();
    ListsProjectFile = Sources.listsProjectFile();
    for (const auto &[Reason, Files] : Sources.omissions())
      for (const std::string &File : Files)
        if (Wanted.holds(File))
          Out.Remarks.push_back({{File}, "skipped: " + Reason});
    if (!Sources.files().empty())
      saveIndex(Sources.files(), Entries, Config, Kept);
  }

  void add(ArrayRef<SourceFile> Files) {
    for (const auto &[File, Parsed] :
         zip_equal(Files, parseFiles(Files, Kept, *this)))
      keep(File, *Parsed);
  }

  [[nodiscard]] bool hasSeen(StringRef Path) const {
    return Seen.contains(Path) || any_of(Seen.keys(), [&](StringRef File) {
             return isInside(File, Path);
           });
  }

  ProjectAnalysis finish(SourceText &Text) {
    const Progress Status;
    Status.show("following values through the project");
    Results Whole = searchProject(Entries, Config, Kept, Jobs, Wanted.Explained,
                                  Wanted.Debug);
    Out.Functions = std::move(Whole.Functions);
    Out.Reasons = std::move(Whole.Reasons);
    Out.Hints = std::move(Whole.Hints);
    const std::vector<Note> Wrapped =
        dropWrappedOrigins(Whole.Findings, Config, Kept);
    if (Wanted.Explained)
      append_range(Out.Reasons, Wrapped);
    std::vector<Finding> Quiet;
    Status.clear();
    addShaders(Whole.Findings);
    addPython(Whole.Findings, Quiet);
    Out.Sinks = Whole.Sinks.size();
    Out.Calls = std::move(Whole.Sinks);
    Out.Calls.merge(Whole.Others);
    for (const auto &[File, Covered] : Whole.Covered)
      if (Wanted.holds(File))
        Out.Covered += Covered;
    Out.CoveredByFile = std::move(Whole.Covered);
    append_range(Out.Warnings, Whole.Unchecked);
    addUnread();
    for (Incomplete &One : concat<Incomplete>(Out.Errors, Out.Warnings))
      addCallersOfUnread(One, Whole.CallersOfUndefined, Config.Tree);
    Out.HasNativeCode = !Entries.empty();
    for (const Finding &Found : Quiet)
      Out.Silenced.insert({Found.Where, Found.Where, Found.Rule});
    append_range(Quiet, Whole.Findings);
    Out.Silenced.merge(dropSuppressed(Whole.Findings, Text));
    copy_if(Text.unpaired(), std::back_inserter(Out.Remarks),
            [&](const Note &One) { return Wanted.holds(One.Where.File); });
    Out.Findings = narrow(Out.Everywhere = std::move(Whole.Findings));
    Out.Suppressed = narrow(std::move(Quiet)).size() - Out.Findings.size();
    Out.LacksSinks = Out.HasNativeCode && Out.Calls.empty() &&
                     Out.Everywhere.empty() &&
                     any_of(Config.Rules, [](const Rule *R) {
                       return R->Name.starts_with("vulkan-zero-");
                     });
    addOpaque();
    sort(Out.Warnings);
    sort(Out.Errors);
    Out.Read.assign(Seen.keys().begin(), Seen.keys().end());
    copy_if(Out.Read, std::back_inserter(Out.Seen),
            [&](StringRef File) { return Wanted.holds(File); });
    copy_if(Wanted.Paths, std::back_inserter(Out.Unseen),
            [&](StringRef Path) { return !hasSeen(Path); });
    return std::move(Out);
  }

private:
  [[nodiscard]] std::vector<Finding> narrow(std::vector<Finding> All) const {
    keepPathsThrough(All, [&](StringRef File) { return Wanted.holds(File); });
    return All;
  }

  void keepUnit(const SourceFile &File, const FactEntry &Parsed) {
    const auto Holds = decode<std::shared_ptr<verify::Catalogue>>(
        Parsed.Catalogue.Bytes, Kept.root());
    verify::ParsedUnit Unit{File, Holds, !Parsed.Failures.empty(), {File.Path}};
    const auto Chain = Kept.chainOf(Parsed);
    for (const FactEntry *Part : reverse(Chain)) {
      noteLibraries(Part->Inputs, *Holds);
      copy_if(Part->Inputs, std::back_inserter(Unit.Inputs),
              [&](StringRef Input) {
                return isInside(Input, Config.Roots.front());
              });
      if (Part != &Parsed)
        Unit.SharedIncludes.push_back(Part->Headers.text());
    }
    Out.Units.push_back(std::move(Unit));
  }

  void keep(const SourceFile &File, const FactEntry &Parsed) {
    Entries.push_back(&Parsed);
    if (!Parsed.Catalogue.Bytes.empty())
      keepUnit(File, Parsed);
    std::set<std::string> Read{File.Path};
    for (const FactEntry *Part : Kept.chainOf(Parsed)) {
      if (Parts.insert(Part).second || !Parsed.Failures.empty())
        copy_if(Part->Inputs, std::inserter(Read, Read.end()),
                [&](StringRef Input) { return Config.isProjectFile(Input); });
    }
    set_union(Seen, Read);
    count(File.Path, Parsed.Failures.empty(),
          any_of(Parsed.Failures, [](const Incomplete &Failure) {
            return Failure.Where.Line == 0;
          }));
    for (Incomplete Failure : Parsed.Failures) {
      Failure.Affected = Read;
      addFailure(File.Path, std::move(Failure), Parsed.Stubs, File.Doubt);
    }
  }

  void count(StringRef File, bool IsWhole, bool IsLost) {
    if (!Counted.insert(File).second)
      return;
    ++(IsLost ? Out.Failed : Out.Analysed);
    Out.AnalysedInPart += !IsWhole && !IsLost;
  }

  void addFailure(const std::string &File, Incomplete Failure,
                  const std::set<std::string> &Stubs = {},
                  StringRef Doubt = "") {
    Location &At = Failure.Where;
    if (At.Line == 0)
      At.Line = At.Column = 1;
    const bool IsAllowed =
        Config.mayFailToParse(File) || Config.mayFailToParse(At.File);
    // What its stubs would declare is opaque, as a library's code is. Each
    // function that has lost more than that is listed by itself.
    if (IsAllowed && !Stubs.empty() &&
        Failure.Kind == IncompleteReason::ParseError) {
      if (Wanted.holds(File))
        OpaqueFiles.insert(File);
      return;
    }
    Failure.Source = File;
    Failure.Advice = adviceFor(Failure, Stubs, IsAllowed);
    if (!Doubt.empty())
      Failure.Message.insert(0, Doubt.str() +
                                    ", and only what parsed is checked: ");
    const bool IsError =
        Doubt.empty() && !IsAllowed &&
        (Wanted.holds(File) || Wanted.holds(At.File) ||
         (!Config.isProjectFile(File) && Wanted.isAffectedBy(Failure)));
    (IsError ? Out.Errors : Out.Warnings).push_back(std::move(Failure));
  }

  void addOpaque() {
    for (const std::string &File : OpaqueFiles)
      if (Out.LacksSinks)
        Out.Warnings.push_back(
            {{File},
             IncompleteReason::UndeclaredCode,
             "the project shows no sink, and this file's stubs may hide one",
             "provide the headers that hold the sinks"});
      else
        Out.Remarks.push_back(
            {{File}, "the names that its stubs would declare are opaque"});
  }

  void addUnread() {
    for (Incomplete &Unread : findUnreadFiles(Wanted.Paths, Seen, Config)) {
      Out.LacksDatabase |=
          Unread.Kind == IncompleteReason::NoEntry && !ListsProjectFile;
      Out.Warnings.push_back(std::move(Unread));
    }
  }

  void addShaders(std::vector<Finding> &Findings) {
    const std::vector<ShaderResults> All =
        checkShaders(Shaders, Config, Kept, Jobs);
    for (const ShaderResults &Checked : All)
      set_union(Out.ShaderFiles, Checked.Included);
    for (const auto &[File, Checked] : zip_equal(Shaders, All)) {
      // Some projects name the files that they include `.comp` too.
      if (Checked.Failure && !File.Variant &&
          Out.ShaderFiles.contains(File.Path))
        continue;
      append_range(Findings, Checked.Findings);
      count(File.Path, !Checked.Failure, Checked.Failure && !Checked.IsInPart);
      if (!Checked.Failure)
        continue;
      Incomplete &Failure = Out.Warnings.emplace_back(*Checked.Failure);
      Failure.Source = File.Path;
      Failure.Affected = Checked.Included;
      if (Failure.Advice.empty())
        Failure.Advice = adviceForShader(Failure);
    }
    for (const ShaderFile &File : Shaders)
      Out.ShaderFiles.insert(File.Path);
    for (const Finding &Found : Findings)
      if (Found.lead().Trigger.Shows == Symptom::KernelFault)
        Out.ShaderFiles.insert(Found.Where.File);
    set_union(Seen, Out.ShaderFiles);
  }

  std::string keyOfPython(const std::string &File) {
    return Kept.keyOf({File, Kept.stampOf(File)}, Config.Rules);
  }

  void addPython(std::vector<Finding> &Findings,
                 std::vector<Finding> &Suppressed) {
    set_union(Seen, Python.Relevant);
    set_union(Seen, Python.Others);
    const auto Add = [&](StringRef File, const PythonResults &Checked) {
      count(File, !Checked.Failure, Checked.Failure.has_value());
      if (Checked.Failure)
        addFailure(File.str(), *Checked.Failure);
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

  FactCache Kept;
  const Scope &Wanted;
  const PythonFiles &Python;
  ArrayRef<ShaderFile> Shaders;
  std::vector<const FactEntry *> Entries;
  DenseSet<const FactEntry *> Parts;
  StringSet<> Seen, Counted;
  /// Those in the paths that lack only what their stubs would declare.
  std::set<std::string> OpaqueFiles;
  bool ListsProjectFile = false;
  ProjectAnalysis Out;
};

} // namespace

/// The headers in a folder of shaders are taken for theirs.
static bool holdsSources(const Scope &Wanted, const Configuration &Config) {
  bool Holds = any_of(concat<const std::string>(Wanted.Changed, Wanted.Paths),
                      isNativeCode);
  for (const std::string &Path : Wanted.Paths)
    forEachFileIn(Path, [&](const std::string &File) {
      Holds |= (isSource(File) || isDialect(File)) && Config.Tree.holds(File);
    });
  return Holds;
}

Expected<ProjectAnalysis> analyseProject(const Scope &Wanted,
                                         const ParseOptions &Options,
                                         cache::Store *Cache,
                                         SourceText &Text) {
  const Configuration &Config = Options.Config;
  const PythonFiles Python =
      findPython(Config, Wanted.CoversAllPython ? Config.Roots : Wanted.Paths,
                 Wanted.Changed);
  const std::vector<ShaderFile> Shaders =
      findShaders(Config, Wanted.CoversAllPython ? Config.Roots : Wanted.Paths,
                  Wanted.Changed);
  Expected<Database> Sources =
      Python.areAllThereIs() ||
              (!Shaders.empty() && !holdsSources(Wanted, Config)) ||
              (!Python.AreBesideNativeCode && any_of(Wanted.Changed, isPython))
          ? Database(Config)
          : Database::open(Config, Wanted.Flags, Wanted.Paths, Wanted.Changed);
  if (!Sources)
    return Sources.takeError();
  ProjectAnalyser Whole(Options, Cache, Wanted, Python, Shaders);
  Whole.addListed(*Sources);
  // A header is analysed through the files that include it, if there are any.
  std::vector<SourceFile> Headers;
  for (const std::string &Path : Wanted.Paths)
    if (isHeader(Path) && Config.isProjectFile(Path) &&
        Config.Tree.holds(Path) && !Whole.hasSeen(Path))
      if (std::optional<SourceFile> Header = Sources->infer(Path))
        Headers.push_back(std::move(*Header));
  Whole.add(Headers);
  ProjectAnalysis Done = Whole.finish(Text);
  // A change may delete all that a path held.
  erase_if(Done.Unseen, [&](StringRef Path) {
    return any_of(Wanted.Changed, [&](StringRef File) {
      return isInside(File, Path) && isCode(File) && !Config.Tree.holds(File);
    });
  });
  return Done;
}

} // namespace backend_tidy
