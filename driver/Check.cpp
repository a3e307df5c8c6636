#include "driver/Check.h"

#include "driver/Fixes.h"
#include "driver/RuleSelection.h"
#include "driver/SourceText.h"
#include "driver/Survey.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace backend_tidy {

static Expected<std::vector<std::string>>
resolvePaths(ArrayRef<std::string> Given) {
  std::vector<std::string> Paths;
  for (const std::string &Path : Given) {
    if (!sys::fs::exists(Path))
      return createStringError("no such file or folder: '" + Path + "'");
    Paths.push_back(canonicalPath(Path));
  }
  if (Paths.empty())
    Paths.push_back(canonicalPath("."));
  return Paths;
}

static Expected<Configuration> configure(const CheckOptions &Options,
                                         ArrayRef<std::string> Paths) {
  Expected<Configuration> Config =
      loadConfiguration(Paths.front(), Options.ConfigurationFile);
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

/// A cache only saves time, so the run goes on without one.
static std::unique_ptr<cache::Store> openCache(const CheckOptions &Options) {
  std::unique_ptr<cache::Store> Cache;
  if (!Options.CacheFolder.empty())
    if (Error Failed =
            cache::Store::open(Options.CacheFolder, Options.CacheMegabytes)
                .moveInto(Cache))
      errs() << "backend-tidy: warning: " << toString(std::move(Failed))
             << '\n';
  return Cache;
}

/// Shares are runs of neighbours, which have most headers in common.
static Expected<ExitStatus> fillShard(Shard Share, ArrayRef<SourceFile> Files,
                                      cache::Shelf &Kept,
                                      const HarvestOptions &Options) {
  if (!Kept.isLasting())
    return createStringError(
        "--shard does nothing but fill the cache, and there is none");
  const auto End = [&](size_t Number) {
    return Files.size() * Number / Share.Count;
  };
  const auto Entries = harvest(
      Files.take_front(End(Share.Number)).drop_front(End(Share.Number - 1)),
      Kept, Options);
  errs() << "backend-tidy: shard " << Share.Number << "/" << Share.Count
         << " has put " << countOf(Entries.size(), "file") << " of "
         << Files.size() << " into the cache; a run without --shard reports\n";
  return Clean;
}

static bool wantsColour(const raw_ostream &Out) {
  return Out.has_colors() &&
         sys::Process::GetEnv("NO_COLOR").value_or("").empty();
}

static Error writeReport(const CheckOptions &Options, const Survey &Whole,
                         const verify::Shortfalls &Lacking, SourceText &Text) {
  auto Incomplete =
      to_vector_of<Gap, 0>(concat<const Gap>(Whole.Errors, Whole.Warnings));
  for (const std::string &Shortfall : Lacking)
    Incomplete.push_back({{canonicalPath(".")}, Shortfall});
  const auto Write = [&](raw_ostream &Out) {
    Out.enable_colors(wantsColour(Out));
    if (Options.Style == Format::Json)
      writeJson(Out, Whole.Findings, Incomplete);
    else
      writeText(Out, Whole.Findings, Text);
    Out.flush();
  };
  std::error_code Failed;
  raw_fd_ostream Out(Options.OutputFile.empty() ? "-" : Options.OutputFile,
                     Failed);
  if (!Failed) {
    Write(Out);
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

static size_t countWith(Verdict Reached, const Survey &Whole) {
  return count_if(Whole.Findings, [&](const Finding &Found) {
    return Found.Verified && Found.Verified->Reached == Reached;
  });
}

static void writeSummary(const Survey &Whole, const Database &Sources,
                         std::optional<size_t> Fixed) {
  errs().enable_colors(wantsColour(errs()));
  for (const Gap &G : Whole.Warnings)
    writeDiagnostic(errs(), G.Where, "warning", G.Reason);
  for (const Gap &G : Whole.Errors)
    writeDiagnostic(errs(), G.Where, "error", G.Reason);
  errs() << "backend-tidy: " << countOf(Whole.Findings.size(), "finding");
  for (const Verdict Reached :
       {Verdict::Confirmed, Verdict::NotReproduced, Verdict::NotRun})
    if (const size_t Count = countWith(Reached, Whole))
      errs() << ", " << Count << " " << nameOf(Reached);
  if (Fixed)
    errs() << ", " << *Fixed << " fixed";
  if (Whole.Suppressed != 0)
    errs() << ", " << Whole.Suppressed << " suppressed";
  errs() << "; " << countOf(Whole.Analysed, "file") << " analysed, "
         << Sources.skipped() << " skipped, " << Whole.Failed << " failed; "
         << countOf(Whole.Sinks, "sink") << " seen\n";
}

/// "Clean" must not mean that nothing was looked at. A path that the
/// configuration excludes is left out on purpose.
static Error requireCoverage(const Survey &Whole, const Configuration &Config,
                             ArrayRef<std::string> Paths) {
  const bool SawNothing = Whole.Unseen.size() == Paths.size();
  for (const std::string &Path : Whole.Unseen) {
    const bool IsExcluded = !Config.isProjectFile(Path) ||
                            !Config.isProjectFile(joinPath(Path, "*"));
    const std::string Message =
        "nothing in '" + displayPath(Path) + "' was analysed: " +
        (IsExcluded
             ? "the configuration excludes it"
             : "the compilation database has no C or C++ file that reads it; "
               "generate the database again, or name another with -p");
    if (SawNothing && !IsExcluded)
      return createStringError(Message);
    errs() << "backend-tidy: warning: " << Message << '\n';
  }
  return Error::success();
}

static ExitStatus statusOf(const CheckOptions &Options, const Survey &Whole,
                           const verify::Shortfalls &Lacking) {
  if (!Whole.Errors.empty())
    return Trouble;
  if (Options.Verifies && Options.Verifies->FailsOnlyIfConfirmed
          ? countWith(Verdict::Confirmed, Whole) != 0
          : !Whole.Findings.empty())
    return HasFindings;
  // A run that could not tell must not pass for a clean one.
  return Lacking.empty() ? Clean : Trouble;
}

Expected<ExitStatus> check(const CheckOptions &Options) {
  Expected<std::vector<std::string>> Paths = resolvePaths(Options.Paths);
  if (!Paths)
    return Paths.takeError();
  Expected<Configuration> Config = configure(Options, *Paths);
  if (!Config)
    return Config.takeError();
  const PythonFiles Python = findPython(*Config, *Paths);
  Expected<Database> Sources =
      Python.areAllThereIs()
          ? Database(*Config)
          : Database::open(*Config, *Paths, Options.BuildFolder,
                           Options.CompilerFlags);
  if (!Sources)
    return Sources.takeError();

  SourceText Text;
  const unsigned Jobs =
      hardware_concurrency(Options.Jobs).compute_thread_count();
  const std::unique_ptr<cache::Store> Cache = openCache(Options);
  cache::Shelf Kept(Cache.get(), *Config,
                    sys::fs::getMainExecutable(nullptr, nullptr));
  const HarvestOptions Parsing{*Config, Jobs, Options.Verifies.has_value(),
                               !Options.ParsesEveryBody};
  if (Options.Share)
    return fillShard(*Options.Share, Sources->files(), Kept, Parsing);
  Survey Whole = survey(*Sources, {Parsing, *Paths, Kept, Python}, Text);
  verify::Shortfalls Lacking;
  Error Failures = Error::success();
  if (const std::optional<verify::Options> &Chosen = Options.Verifies)
    Failures = joinErrors(
        std::move(Failures),
        (Chosen->Command
             ? watchCommand(Whole, *Config, *Chosen, *Paths, Text)
             : proveFindings(Whole, *Config, *Chosen, Jobs, Cache.get()))
            .moveInto(Lacking));
  Failures = joinErrors(std::move(Failures),
                        writeReport(Options, Whole, Lacking, Text));
  std::optional<size_t> Fixed;
  if (Options.AppliesFixes)
    Failures = joinErrors(std::move(Failures),
                          applyFixes(Whole.Findings).moveInto(Fixed));
  Failures =
      joinErrors(std::move(Failures), requireCoverage(Whole, *Config, *Paths));
  for (const std::string &Shortfall : Lacking)
    errs() << "backend-tidy: warning: " << Shortfall << '\n';
  writeSummary(Whole, *Sources, Fixed);
  if (Failures)
    return Failures;
  return statusOf(Options, Whole, Lacking);
}

} // namespace backend_tidy
