#include "driver/gate/Gate.h"

#include "driver/gate/Baseline.h"
#include "driver/gate/Stale.h"
#include "driver/project/FileKinds.h"
#include "driver/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace backend_tidy {

static void moveIf(std::vector<Incomplete> &From, std::vector<Incomplete> &To,
                   function_ref<bool(const Incomplete &)> Goes) {
  const auto Moved = std::ranges::stable_partition(From, std::not_fn(Goes));
  append_range(To, Moved);
  From.erase(Moved.begin(), Moved.end());
}

Expected<Overlay> Gate::openVersions() {
  Overlay Judged;
  if (!Options.Since && !Options.JudgesStaged && Options.Revision.empty())
    return Judged;
  if (Error Failed = Repository::open(Wanted.Paths.front()).moveInto(History))
    return Failed;
  const std::string Baseline = canonicalPath(Options.BaselineFile);
  if (Options.JudgesStaged)
    if (Error Failed = joinErrors(History->staged(Baseline).moveInto(Judged),
                                  History->parents().moveInto(EarlierTrees)))
      return Failed;
  if (!Options.Revision.empty())
    if (Error Failed = History->at(Options.Revision, Baseline).moveInto(Judged))
      return Failed;
  if (Options.Since)
    if (Error Failed = History->forkPoint(*Options.Since, Options.Revision)
                           .moveInto(EarlierTrees.emplace_back()))
      return Failed;
  std::set<std::string> Changed;
  for (const Overlay &Before : EarlierTrees)
    for (const Overlay *Version : {&std::as_const(Judged), &Before})
      for (std::string &Path : Version->replacedPaths())
        if (!History->isForeign(Path) &&
            (Judged.read(Path) != Before.read(Path) ||
             // It is not in the work tree to be found.
             (Judged.holds(Path) && !sys::fs::exists(Path))))
          Changed.insert(std::move(Path));
  if (EarlierTrees.empty())
    for (std::string &Path : Judged.replacedPaths())
      if (Judged.holds(Path) && !sys::fs::exists(Path))
        Changed.insert(std::move(Path));
  Wanted.Changed.assign(Changed.begin(), Changed.end());
  return Judged;
}

static Expected<std::vector<BaselineKey>> readBaseline(const std::string &File,
                                                       const Overlay &Tree,
                                                       bool SkipsConflicts) {
  const auto Text = MemoryBuffer::getFile(Tree.locate(File));
  if (!Text && sys::fs::exists(File) && !Tree.holds(File))
    return createStringError("the baseline '" + File +
                             "' is not staged; run git add");
  if (!Text)
    return createStringError("cannot read the baseline '" + File +
                             "': " + Text.getError().message() +
                             "; --write-baseline makes one");
  return parseBaseline(canonicalPath(File), (*Text)->getBuffer(),
                       SkipsConflicts);
}

Expected<Overlay> Gate::open() {
  const bool Writes = !Options.NewBaselineFile.empty();
  Wanted.CoversAllPython = Writes || Options.ReportsStale;
  Expected<Overlay> Judged = openVersions();
  const std::string &File =
      Writes ? Options.NewBaselineFile : Options.BaselineFile;
  if (Judged && !File.empty() && (!Writes || sys::fs::is_regular_file(File)))
    if (Error Invalid = readBaseline(File, *Judged, Writes).moveInto(Accepted))
      return Invalid;
  return Judged;
}

/// What is left of an entry when other code moves.
static Incomplete withoutLines(const Incomplete &One) {
  return {.Where = {One.Where.File},
          .Kind = One.Kind,
          .Message = One.Message,
          .Rule = One.Rule,
          .Function = One.Function,
          .Source = One.Source,
          .Version = One.Version};
}

bool Gate::isChanged(StringRef File) const {
  return is_contained(Wanted.Changed, File);
}

bool Gate::isUntouched(const Incomplete &One) const {
  if (!OldEntries.contains(withoutLines(One)))
    return false;
  // The version of a sink covers all that its search would read.
  if (One.Rule)
    return true;
  return !isChanged(One.Where.File) &&
         (!One.Function.empty() || none_of(One.Affected, [&](StringRef File) {
           return isChanged(File);
         }));
}

Error Gate::analyseEarlier(const ParseOptions &Parsing, cache::Store *Cache) {
  // Today's configuration, so that turning on a rule introduces nothing.
  Configuration Config = Parsing.Config;
  for (const Overlay &Tree : EarlierTrees) {
    Config.Tree = Tree;
    SourceText Text(Tree);
    Expected<ProjectAnalysis> Before =
        analyseProject(Wanted,
                       {Config, Parsing.Jobs, Parsing.WantsCatalogues,
                        Parsing.SkipsLibraryBodies},
                       Cache, Text);
    if (!Before)
      return Before.takeError();
    Earlier.push_back(baselineKeysOf(Before->Everywhere, Text));
    append_range(OldFailures, Before->Errors);
    HasParsedBefore |= Before->Analysed > Before->AnalysedInPart;
    for (const Incomplete &Old :
         concat<Incomplete>(Before->Errors, Before->Warnings))
      OldEntries.insert(withoutLines(Old));
  }
  return Error::success();
}

bool Gate::sawAll(const ProjectAnalysis &Whole,
                  const Configuration &Config) const {
  return is_contained(Wanted.Paths, Config.Roots.front()) ||
         (!Wanted.Flags.Flags && Whole.Failed + Whole.AnalysedInPart == 0);
}

Expected<size_t> Gate::writeBaseline(const ProjectAnalysis &Whole,
                                     const Configuration &Config,
                                     SourceText &Text) const {
  const std::string &File = Options.NewBaselineFile;
  if (!Whole.Errors.empty())
    return createStringError("'" + File +
                             "' was not written, as it would lack "
                             "the findings of the files that failed");
  // What this run was not asked about stays accepted.
  std::vector<BaselineKey> All = baselineKeysOf(Whole.Everywhere, Text);
  Comparison Old = compare(All, Accepted, Whole.Functions);
  for (const BaselineKey &Reported : baselineKeysOf(Whole.Findings, Text))
    Old.Known.insert(Reported.Fingerprint);
  erase_if(All, [&](const BaselineKey &M) {
    return !Old.Known.contains(M.Fingerprint);
  });
  copy_if(Old.Stale, std::back_inserter(All), [&](const BaselineKey &Entry) {
    return !sawAll(Whole, Config) || !Config.enables(Entry.Rule);
  });
  if (Error Failed = rewriteFile(canonicalPath(File), formatBaseline(All)))
    return createStringError("cannot write to '" + File +
                             "': " + toString(std::move(Failed)));
  return All.size();
}

void Gate::dropKnown(ProjectAnalysis &Whole, SourceText &Text) {
  if (Accepted.empty() && Earlier.empty())
    return;
  const std::vector<BaselineKey> Current =
      baselineKeysOf(Whole.Everywhere, Text);
  Comparison Old = compare(Current, Accepted, Whole.Functions);
  Unused = std::move(Old.Stale);
  for (const std::vector<BaselineKey> &Before : Earlier)
    Old.Known.merge(compare(Current, Before, Whole.Functions).Known);
  Whole.Known =
      dropOrigins(Whole.Findings, [&](const Finding &, const Origin &From) {
        return Old.Known.contains(From.Fingerprint);
      });
  if (!Whole.Findings.empty())
    for (const Incomplete &Old : OldFailures)
      if (none_of(Whole.Errors, [&](const Incomplete &Now) {
            return withoutLines(Now) == withoutLines(Old);
          }))
        Whole.Remarks.push_back(
            {Old.Where, "a finding may only seem new, as the earlier "
                        "version fails to parse here: " +
                            Old.Message});
  moveIf(Whole.Errors, Whole.Warnings, [&](const Incomplete &Error) {
    return HasParsedBefore && OldEntries.contains(withoutLines(Error)) &&
           !isChanged(Error.Where.File) && !isChanged(Error.Source) &&
           // A unity file stands for the sources in it.
           (Error.Where.File == Error.Source ||
            none_of(Error.Affected, [&](StringRef File) {
              return isSource(File) && isChanged(File);
            }));
  });
}

void Gate::failOnIncomplete(ProjectAnalysis &Whole) const {
  moveIf(Whole.Warnings, Whole.Errors, [&](const Incomplete &One) {
    return Wanted.isAffectedBy(One) && !isUntouched(One);
  });
  sort(Whole.Errors);
}

void Gate::addStale(ProjectAnalysis &Whole, const Configuration &Config,
                    SourceText &Text) const {
  if (!Options.ReportsStale)
    return;
  if (!Whole.Errors.empty()) {
    errs()
        << "backend-tidy: warning: nothing is reported as stale while a file "
           "cannot be analysed\n";
    return;
  }
  append_range(Whole.Findings,
               findStale(Whole,
                         sawAll(Whole, Config) ? ArrayRef(Unused)
                                               : ArrayRef<BaselineKey>(),
                         Config, Text));
  std::ranges::stable_sort(Whole.Findings, {}, &Finding::Where);
}

} // namespace backend_tidy
