#include "driver/cli/Check.h"

#include "driver/cli/Explain.h"
#include "driver/config/RuleSelection.h"
#include "driver/project/FileKinds.h"
#include "driver/report/Fixes.h"
#include "driver/report/RunSummary.h"
#include "driver/report/Statistics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace backend_tidy {

static bool isTouched(StringRef Path, const Scope &Wanted) {
  return any_of(Wanted.Changed,
                [&](StringRef File) { return isInside(File, Path); });
}

/// A path may be one that the change deletes.
static Error requirePaths(const CheckOptions &Options, const Scope &Wanted) {
  for (const auto &[Given, Path] : zip(Options.Paths, Wanted.Paths))
    if (!sys::fs::exists(Given) && !isTouched(Path, Wanted))
      return createStringError("no such file or folder: '" + Given + "'");
  return Error::success();
}

static Expected<Configuration> configure(const CheckOptions &Options,
                                         ArrayRef<std::string> Paths,
                                         Overlay Tree) {
  Expected<Configuration> Config = loadConfiguration(
      Paths.front(), Options.ConfigurationFile, std::move(Tree));
  if (!Config)
    return Config;
  for (const std::string &Path : Paths)
    Config->include(Path);
  if (Error Invalid =
          selectRules(Options.Checks, Config->Rules).moveInto(Config->Rules))
    return createStringError("in --checks: " + toString(std::move(Invalid)));
  if (Config->Rules.empty())
    return createStringError(
        "no rule is turned on; 'backend-tidy rules' lists them");
  return Config;
}

std::unique_ptr<cache::Store> openCache(const std::string &Folder,
                                        unsigned Megabytes) {
  std::unique_ptr<cache::Store> Cache;
  if (!Folder.empty())
    if (Error Failed = cache::Store::open(Folder, Megabytes).moveInto(Cache))
      errs() << "backend-tidy: warning: " << toString(std::move(Failed))
             << '\n';
  return Cache;
}

/// Shares are runs of neighbours, which have most headers in common.
static Expected<ExitStatus> fillShard(Shard Share, const Scope &Wanted,
                                      const ParseOptions &Options,
                                      cache::Store *Cache) {
  if (!Cache)
    return createStringError(
        "--shard does nothing but fill the cache, and there is none");
  Expected<Database> Sources = Database::open(Options.Config, Wanted.Flags,
                                              Wanted.Paths, Wanted.Changed);
  if (!Sources)
    return Sources.takeError();
  const ArrayRef<SourceFile> Files = Sources->files();
  FactCache Kept(Cache, Options.Config);
  const auto End = [&](size_t Number) {
    return Files.size() * Number / Share.Count;
  };
  const auto Entries = parseFiles(
      Files.take_front(End(Share.Number)).drop_front(End(Share.Number - 1)),
      Kept, Options);
  errs() << "backend-tidy: shard " << Share.Number << "/" << Share.Count
         << " has put " << countOf(Entries.size(), "file") << " of "
         << Files.size() << " into the cache; a run without --shard reports\n";
  return Clean;
}

/// \p Read are the files that the run has read, whatever they are called.
static Error requireOutput(const CheckOptions &Options,
                           ArrayRef<std::string> Read) {
  const std::string &Output = Options.OutputFile;
  const auto IsOutput = [&](const std::string &Path) {
    return !Path.empty() && sys::fs::equivalent(Path, Output);
  };
  if (sys::fs::is_regular_file(Output) &&
      (isBuildInput(Output) || isBuildInput(canonicalPath(Output)) ||
       IsOutput(Options.ConfigurationFile) ||
       IsOutput(Options.Gating.BaselineFile) || any_of(Read, IsOutput)))
    return createStringError("-o would overwrite '" + Output +
                             "', which is a part of the project; name another "
                             "file for the report");
  return Error::success();
}

static Error writeReport(const CheckOptions &Options,
                         const ProjectAnalysis &Whole,
                         const verify::Shortfalls &Lacking,
                         const Configuration &Config, SourceText &Text) {
  std::vector<Incomplete> Warnings = Whole.Warnings;
  for (const std::string &Shortfall : Lacking)
    Warnings.push_back(
        {{canonicalPath(".")}, IncompleteReason::MissingTool, Shortfall});
  const std::string Root = findRepository(canonicalPath("."));
  std::error_code Failed;
  raw_fd_ostream Out(Options.OutputFile.empty() ? "-" : Options.OutputFile,
                     Failed);
  if (!Failed) {
    Out.enable_colors(wantsColour(Out));
    Options.Style(Out,
                  {Whole.Findings, Whole.Errors, Warnings, Config.Rules, Text,
                   Root.empty() ? canonicalPath(".") : Root, Whole.Covered});
    Out.flush();
    Failed = Out.error();
    Out.clear_error();
  }
  if (!Failed)
    return Error::success();
  return createStringError("cannot write to " +
                           (Options.OutputFile.empty()
                                ? "the output"
                                : "'" + Options.OutputFile + "'") +
                           ": " + Failed.message());
}

static ExitStatus statusOf(const CheckOptions &Options,
                           const ProjectAnalysis &Whole,
                           const verify::Shortfalls &Lacking) {
  if (!Whole.Errors.empty())
    return Trouble;
  if (Options.Verifies && Options.Verifies->FailsOnlyIfConfirmed
          ? any_of(Whole.Findings, isConfirmed)
          : !Whole.Findings.empty())
    return HasFindings;
  // A run that could not tell must not pass for a clean one.
  return Lacking.empty() ? Clean : Trouble;
}

/// Fixes and witnesses work on the work tree, which `--staged` and `--revision`
/// do not judge.
static Error requireWorkTree(const CheckOptions &Options,
                             const Overlay &Judged) {
  if (Options.AppliesFixes || Options.Verifies)
    for (const std::string &Path : Judged.replacedPaths())
      if (isCode(Path) && Judged.holds(Path))
        return createStringError(
            Twine(Options.Verifies ? "verify" : "--fix") +
            (Options.Gating.JudgesStaged ? " needs the staged files"
                                         : " needs that revision") +
            " in the work tree, but '" + displayPath(Path) + "' differs; " +
            (Options.Gating.JudgesStaged
                 ? "stage it, or run: git stash --keep-index"
                 : "check the revision out"));
  return Error::success();
}

static Expected<ExitStatus> acceptAll(const Gate &Judge,
                                      const ProjectAnalysis &Whole,
                                      const Configuration &Config,
                                      const Scope &Wanted, SourceText &Text) {
  writeSummary(Whole, /*Fixed=*/std::nullopt);
  if (Error Uncovered = requireCoverage(Whole, Config, Wanted.Paths))
    return Uncovered;
  Expected<size_t> Count = Judge.writeBaseline(Whole, Config, Text);
  if (!Count)
    return Count.takeError();
  errs() << "backend-tidy: the baseline now accepts "
         << countOf(*Count, "origin") << '\n';
  return Clean;
}

/// Verifies, reports and fixes. A step that fails does not hold up the others.
static Expected<ExitStatus> conclude(const CheckOptions &Options,
                                     ProjectAnalysis &Whole, Gate &Judge,
                                     const Scope &Wanted,
                                     const ParseOptions &Parsing,
                                     cache::Store *Cache, SourceText &Text) {
  const Configuration &Config = Parsing.Config;
  Error Failures = Error::success();
  const auto Note = [&](Error More) {
    Failures = joinErrors(std::move(Failures), std::move(More));
  };
  verify::Shortfalls Lacking;
  const std::optional<verify::Options> &Verifies = Options.Verifies;
  // A known finding still explains a violation, but needs no witness.
  if (Verifies && Verifies->Command)
    Note(watchCommand(Whole, Config, *Verifies, Wanted.Paths, Text)
             .moveInto(Lacking));
  Judge.dropKnown(Whole, Text);
  if (Verifies && !Verifies->Command)
    Note(proveFindings(Whole, Parsing, *Verifies, Cache).moveInto(Lacking));
  Judge.addStale(Whole, Config, Text);
  if (Options.FailsOnIncomplete.value_or(Config.FailsOnIncomplete))
    Judge.failOnIncomplete(Whole);

  Note(writeReport(Options, Whole, Lacking, Config, Text));
  std::optional<size_t> Fixed;
  if (Options.AppliesFixes)
    Note(applyFixes(Whole.Findings).moveInto(Fixed));
  Note(requireCoverage(Whole, Config, Wanted.Paths));
  for (const std::string &Shortfall : Lacking)
    errs() << "backend-tidy: warning: " << Shortfall << '\n';
  writeSummary(Whole, Fixed);
  if (Failures)
    return Failures;
  return statusOf(Options, Whole, Lacking);
}

Expected<ExitStatus> check(const CheckOptions &Options) {
  Scope Wanted{.Flags = Options.Flags};
  for (const std::string &Path : Options.Paths)
    Wanted.Paths.push_back(canonicalPath(Path));
  if (Wanted.Paths.empty())
    Wanted.Paths.push_back(canonicalPath("."));
  if (Options.ExplainedLine)
    Wanted.Explained = {Wanted.Paths.front(), *Options.ExplainedLine, 1};
  if (Error Refused = requireOutput(Options, /*Read=*/{}))
    return Refused;
  Gate Judge(Options.Gating, Wanted);
  Overlay Judged;
  if (Error Failed = Judge.open().moveInto(Judged))
    return Failed;
  if (Error Failed = joinErrors(requirePaths(Options, Wanted),
                                requireWorkTree(Options, Judged)))
    return Failed;
  Configuration Config;
  if (Error Failed =
          configure(Options, Wanted.Paths, std::move(Judged)).moveInto(Config))
    return Failed;

  const unsigned Jobs =
      hardware_concurrency(Options.Jobs).compute_thread_count();
  const std::unique_ptr<cache::Store> Cache =
      openCache(Options.CacheFolder, Options.CacheMegabytes);
  const ParseOptions Parsing{Config, Jobs, Options.Verifies.has_value(),
                             !Options.ParsesEveryBody};
  if (Options.Share)
    return fillShard(*Options.Share, Wanted, Parsing, Cache.get());
  if (Error Failed = Judge.analyseEarlier(Parsing, Cache.get()))
    return Failed;
  std::vector<QueryCost> Costs;
  Wanted.Debug = {Options.DumpsIR ? &errs() : nullptr,
                  Options.LogsSearch ? &errs() : nullptr,
                  Options.WritesStatistics ? &Costs : nullptr};
  SourceText Text(Config.Tree);
  ProjectAnalysis Whole;
  if (Error Failed =
          analyseProject(Wanted, Parsing, Cache.get(), Text).moveInto(Whole))
    return Failed;
  if (Options.WritesStatistics)
    writeStatistics(errs(), Costs);
  if (Wanted.Explained) {
    writeIncomplete("error", Whole.Errors);
    outs().enable_colors(wantsColour(outs()));
    explainLine(outs(), *Wanted.Explained, Whole, Config, Text);
    return Clean;
  }
  if (Error Refused = requireOutput(Options, Whole.Read))
    return Refused;
  if (!Options.Gating.NewBaselineFile.empty())
    return acceptAll(Judge, Whole, Config, Wanted, Text);

  return conclude(Options, Whole, Judge, Wanted, Parsing, Cache.get(), Text);
}

} // namespace backend_tidy
