#include "driver/gate/Gate.h"

#include "driver/gate/Baseline.h"
#include "driver/gate/Stale.h"
#include "driver/system/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace backend_tidy {

Expected<Overlay> Gate::openVersions() {
  Overlay Judged;
  if (!Options.Since && !Options.JudgesStaged)
    return Judged;
  if (Error Failed = Repository::open(Wanted.Paths.front()).moveInto(History))
    return Failed;
  if (Error Failed =
          Options.Since
              ? History->forkPoint(*Options.Since)
                    .moveInto(EarlierTrees.emplace_back())
              : joinErrors(History->staged(canonicalPath(Options.BaselineFile))
                               .moveInto(Judged),
                           History->parents().moveInto(EarlierTrees)))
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
  Wanted.Changed.assign(Changed.begin(), Changed.end());
  return Judged;
}

static Expected<std::vector<Mark>> readBaseline(const std::string &File,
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

Error Gate::surveyEarlier(const HarvestOptions &Parsing, cache::Store *Cache) {
  // Today's configuration, so that turning on a rule introduces nothing.
  Configuration Config = Parsing.Config;
  for (const Overlay &Tree : EarlierTrees) {
    Config.Tree = Tree;
    SourceText Text(Tree);
    Expected<Survey> Before =
        survey(Wanted,
               {Config, Parsing.Jobs, Parsing.WantsCatalogues,
                Parsing.SkipsLibraryBodies},
               Cache, Text);
    if (!Before)
      return Before.takeError();
    Earlier.push_back(marksOf(Before->Everywhere, Text));
    for (const Gap &Old : Before->Errors) {
      OldFailures.insert(Old);
      // With nothing analysed, it is the set-up that is at fault.
      if (Before->Analysed != 0 &&
          !is_contained(Wanted.Changed, Old.Where.File))
        OldErrors.insert(Old);
    }
  }
  return Error::success();
}

bool Gate::sawAll(const Survey &Whole, const Configuration &Config) const {
  return is_contained(Wanted.Paths, Config.Roots.front()) ||
         (!Wanted.Flags.Flags && Whole.Failed == 0);
}

Expected<size_t> Gate::writeBaseline(const Survey &Whole,
                                     const Configuration &Config,
                                     SourceText &Text) const {
  const std::string &File = Options.NewBaselineFile;
  if (!Whole.Errors.empty())
    return createStringError("'" + File +
                             "' was not written, as it would lack "
                             "the findings of the files that failed");
  // What this run was not asked about stays accepted.
  std::vector<Mark> All = marksOf(Whole.Everywhere, Text);
  Comparison Old = compare(All, Accepted, Whole.Functions);
  for (const Mark &Reported : marksOf(Whole.Findings, Text))
    Old.Known.insert(Reported.Fingerprint);
  erase_if(All,
           [&](const Mark &M) { return !Old.Known.contains(M.Fingerprint); });
  copy_if(Old.Stale, std::back_inserter(All), [&](const Mark &Entry) {
    return !sawAll(Whole, Config) || !Config.enables(Entry.Rule);
  });
  if (Error Failed = writeFile(canonicalPath(File), formatBaseline(All)))
    return createStringError("cannot write to '" + File +
                             "': " + toString(std::move(Failed)));
  return All.size();
}

void Gate::dropKnown(Survey &Whole, SourceText &Text) {
  if (Accepted.empty() && Earlier.empty())
    return;
  const std::vector<Mark> Current = marksOf(Whole.Everywhere, Text);
  Comparison Old = compare(Current, Accepted, Whole.Functions);
  Unused = std::move(Old.Stale);
  for (const std::vector<Mark> &Before : Earlier)
    Old.Known.merge(compare(Current, Before, Whole.Functions).Known);
  Whole.Known =
      dropOrigins(Whole.Findings, [&](const Finding &, const Origin &From) {
        return Old.Known.contains(From.Fingerprint);
      });
  if (!Whole.Findings.empty())
    for (const Gap &Old : OldFailures)
      if (!is_contained(Whole.Errors, Old))
        Whole.Warnings.push_back(
            {Old.Where, "a finding may only seem new, as the earlier "
                        "version fails to parse here: " +
                            StringRef(Old.Reason).rsplit("; ").first.str()});
  const auto Demoted =
      std::ranges::stable_partition(Whole.Errors, [&](const Gap &Error) {
        return !OldErrors.contains(Error);
      });
  append_range(Whole.Warnings, Demoted);
  Whole.Errors.erase(Demoted.begin(), Demoted.end());
}

void Gate::addStale(Survey &Whole, const Configuration &Config,
                    SourceText &Text) const {
  if (!Options.ReportsStale)
    return;
  if (!Whole.Errors.empty()) {
    errs()
        << "backend-tidy: warning: nothing is reported as stale while a file "
           "cannot be analysed\n";
    return;
  }
  append_range(
      Whole.Findings,
      findStale(Whole,
                sawAll(Whole, Config) ? ArrayRef(Unused) : ArrayRef<Mark>(),
                Config, Text));
  std::ranges::stable_sort(Whole.Findings, {}, &Finding::Where);
}

} // namespace backend_tidy
