#include "driver/tidy/Workspace.h"

#include "checks/support/Digest.h"
#include "driver/analysis/ProjectSearch.h"
#include "driver/support/Files.h"
#include "driver/support/Installation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using namespace llvm;

namespace backend_tidy {

/// The command line fills it, and keeps it within its size.
static std::unique_ptr<cache::Store> openUsualCache() {
  const std::string Folder = cache::usualFolder();
  if (!sys::fs::is_directory(Folder))
    return nullptr;
  return expectedToOptional(cache::Store::open(Folder, /*Megabytes=*/0))
      .value_or(nullptr);
}

/// Entries are named after the program that wrote them.
static std::string commandLineProgram() {
  Dl_info Holder{};
  dladdr(reinterpret_cast<void *>(&commandLineProgram), &Holder);
  const std::string Own = StringRef(Holder.dli_fname).ends_with(".so")
                              ? canonicalPath(Holder.dli_fname)
                              : ownProgram();
  return joinPath(sys::path::parent_path(Own), "../bin/backend-tidy");
}

static sys::TimePoint<> timeOf(const Twine &Path) {
  sys::fs::file_status Status;
  return sys::fs::status(Path, Status) ? sys::TimePoint<>()
                                       : Status.getLastModificationTime();
}

static std::string hashOfFile(const Twine &Path) {
  return cache::hashOf(readFile(Path).value_or(""));
}

void Workspace::refresh(const Configuration &Config) {
  const std::unique_ptr<cache::Store> Cache = openUsualCache();
  if (!Cache)
    return;
  static const std::string Program = Cache->stamp(commandLineProgram());
  FactCache Kept(Cache.get(), Config, Program);
  const ProjectIndex Project = loadIndex(Kept);
  if (std::exchange(Stamp, Project.Stamp) == Project.Stamp)
    return;

  RuleNames = Project.Rules;
  Sources.clear();
  Parts.clear();
  std::vector<const FactEntry *> Entries;
  for (const auto &[Path, Key] : Project.Files) {
    Sources.push_back(Path);
    Entries.push_back(Kept.findSource(Key, Path));
  }
  for (const auto &[Entry, Numbers] : partsOf(Entries, Kept)) {
    const bool IsSource = Entry == Entries[Numbers.front()];
    Part &Added =
        Parts.emplace_back(decode<Facts>(Entry->Facts.Bytes, Kept.root()),
                           Numbers, IsSource ? Sources[Numbers.front()] : "");
    std::set<StringRef> Paths{Added.Source};
    for (const flow::Function &F : Added.Cached.Code.Functions)
      Paths.insert(F.Where.File);
    for (const Finding &Found : Added.Cached.Findings)
      Paths.insert(Found.Where.File);
    for (const StringRef Path : Paths)
      if (!Path.empty())
        Files[Path.str()].HashInCache = Cache->stamp(Path.str());
  }
  std::vector<const Rule *> Enrolled;
  for (const Rule &R : AllRules)
    if (is_contained(RuleNames, R.Name))
      Enrolled.push_back(&R);
  Searches = loadSearchCache(Enrolled, Kept);
}

unsigned Workspace::numberOf(StringRef Path) const {
  return find(Sources, Path) - Sources.begin();
}

uint64_t Workspace::surroundingsOf(StringRef Path,
                                   const Configuration &Config) {
  refresh(Config);
  flow::Digest All(Stamp);
  for (const Rule *Enabled : Config.Rules)
    All.add(Enabled->Name);
  for (auto &[Other, File] : Files) {
    if (const sys::TimePoint<> Now = timeOf(Other);
        std::exchange(File.Written, Now) != Now)
      File.HashOnDisk = hashOfFile(Other);
    if (File.Latest && File.Latest->Hash == File.HashOnDisk)
      File.Saved = std::exchange(File.Latest, std::nullopt);
    if (Other != Path)
      All.add(File.HashOnDisk, File.Saved ? File.Saved->Hash : "");
  }
  return All.value();
}

Results Workspace::search(OpenFile File, const Configuration &Config) {
  // The last run's rules have left searches to reuse.
  std::vector<const Rule *> Enabled;
  for (const Rule &R : AllRules)
    if (is_contained(Config.Rules, &R) || is_contained(RuleNames, R.Name))
      Enabled.push_back(&R);
  RuleRunner Rules(Config.Settings, Enabled);
  StringSet<> Outdated{File.Path};
  for (const auto &[Path, Other] : Files)
    if (Other.HashInCache != Other.HashOnDisk && Outdated.insert(Path).second &&
        Other.Saved && Other.Saved->Hash == Other.HashOnDisk)
      Rules.add(Other.Saved->Own, {numberOf(Path)});
  for (const auto &[Cached, Numbers, Source] : Parts) {
    if (File.IsWhole && Source == File.Path)
      continue;
    Facts Valid = Cached;
    erase_if(Valid.Code.Functions, [&](const flow::Function &F) {
      return Outdated.contains(F.Where.File);
    });
    erase_if(Valid.Findings,
             [&](const Finding &F) { return Outdated.contains(F.Where.File); });
    if (Outdated.contains(Source))
      Valid = {{.Functions = std::move(Valid.Code.Functions),
                .IsLost = Valid.Code.IsLost}};
    Rules.add(std::move(Valid), Numbers);
  }
  Rules.add(std::move(File.Own), {numberOf(File.Path)});
  return Rules.finish({1, &Searches, Config.Roots.front()});
}

Results Workspace::recheck(OpenFile File, const Configuration &Config) {
  const uint64_t Surroundings = surroundingsOf(File.Path, Config);
  if (File.IsWhole)
    return search(std::move(File), Config);
  Watched &Own = Files[File.Path];
  Own.Latest = {cache::hashOf(File.Text), File.Own};
  if (Own.Searched)
    if (std::optional<Results> Carried =
            Own.Searched->carryTo(File, Surroundings))
      return std::move(*Carried);
  LastResultCache &Next = Own.Searched.emplace(File, Surroundings);
  Results Found = search(std::move(File), Config);
  Next.Findings = Found.Findings;
  Next.Unchecked = Found.Unchecked;
  return Found;
}

Results Workspace::analyse(OpenFile File, const Configuration &Config) {
  static std::mutex Lock;
  // Never destroyed, as clangd may exit while a thread is in here.
  static auto &ByRoot =
      *new std::map<std::string, std::pair<std::string, Workspace>>;
  const std::scoped_lock Held(Lock);
  auto &[Settings, Project] = ByRoot[Config.Roots.front()];
  if (std::exchange(Settings, Config.Text) != Config.Text)
    Project = {};
  return Project.recheck(std::move(File), Config);
}

} // namespace backend_tidy
