#include "driver/analysis/ProjectSearch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy {

Parts partsOf(ArrayRef<const FactEntry *> Files, FactCache &Kept) {
  Parts All;
  for (const auto [Number, File] : enumerate(Files))
    if (File)
      for (const FactEntry *Part : Kept.chainOf(*File))
        All[Part].push_back(Number);
  return All;
}

SearchCache loadSearchCache(ArrayRef<const Rule *> Rules,
                            const FactCache &Kept) {
  return Kept.load<SearchCache>(Kept.keyOf({"memo"}, Rules))
      .value_or(SearchCache());
}

static Results search(const Parts &All, const model::Settings &Configured,
                      ArrayRef<const Rule *> Enabled,
                      const SearchOptions &Options) {
  RuleRunner Rules(Configured, Enabled);
  std::set<std::string> Names;
  for (const auto &[Part, Numbers] : All) {
    auto Gathered = decode<Facts>(Part->Facts.Bytes, Options.Root);
    for (const flow::Function &F : Gathered.Code.Functions)
      Names.insert(F.name());
    Rules.add(std::move(Gathered), Numbers);
  }
  Results Found = Rules.finish(Options);
  Found.Functions = std::move(Names);
  return Found;
}

static size_t originsOn(const Location &Line, const Results &Found) {
  size_t Count = 0;
  for (const Finding &One : Found.Findings)
    if (const auto Call = Found.Sinks.find(One.Where);
        Call != Found.Sinks.end() &&
        covers(One.Where, Call->second.Extent, Line))
      Count += One.Origins.size();
  return Count;
}

/// Keeps the first few hints of \p Found that do give a finding.
static void tryHints(const Parts &All, const Configuration &Config,
                     SearchOptions Options, Results &Found) {
  constexpr size_t MaxTried = 3;
  Options.Debug = {};
  size_t Tried = 0;
  std::erase_if(Found.Hints, [&](const Setting &Hint) {
    const auto &[Key, Name] = Hint;
    if (Name.empty() ||
        !all_of(Name,
                [](char C) { return isAlnum(C) || C == '_' || C == ':'; }) ||
        ++Tried > MaxTried)
      return true;
    model::Settings Wider = Config.Settings;
    (Key == "sources" ? Wider.Sources : Wider.EntryPoints)
        .push_back(cantFail(model::NamePattern::create(Name)));
    return originsOn(*Options.Explained,
                     search(All, Wider, Config.Rules, Options)) == 0;
  });
}

static Results explain(const Parts &All, const Configuration &Config,
                       const SearchOptions &Options,
                       std::optional<Results> Checked) {
  // With more, the paths that are silent are of no interest, and many.
  constexpr size_t FewOrigins = 3;
  const Location &Line = *Options.Explained;
  if (Checked && !Options.Debug.IR && !Options.Debug.Log &&
      originsOn(Line, *Checked) > FewOrigins)
    return std::move(*Checked);
  Results Found = search(All, Config.Settings, Config.Rules, Options);
  const size_t Origins = originsOn(Line, Found);
  if (Origins > FewOrigins)
    Found.Reasons.clear();
  if (Origins != 0)
    Found.Hints.clear();
  tryHints(All, Config, Options, Found);
  return Found;
}

Results searchProject(ArrayRef<const FactEntry *> Files,
                      const Configuration &Config, FactCache &Kept,
                      unsigned Jobs, const std::optional<Location> &Explained,
                      const DebugOutputs &Debug) {
  const Parts All = partsOf(Files, Kept);
  SearchOptions Options{
      Jobs, nullptr, Kept.root(), Explained, /*ListsUndefined=*/true, Debug};
  std::vector<std::string> Inputs{"results"};
  for (const auto &[Part, Numbers] : All) {
    Inputs.push_back(cache::hashOf(Part->Facts.Bytes));
    append_range(Inputs,
                 map_range(Numbers, [](unsigned N) { return utostr(N); }));
  }
  const std::string Key = Kept.keyOf(Inputs, Config.Rules);
  std::optional<Results> Earlier =
      Debug.Costs ? std::nullopt : Kept.load<Results>(Key);
  if (Explained)
    return explain(All, Config, Options, std::move(Earlier));
  if (Earlier)
    return std::move(*Earlier);
  if (Debug.Costs)
    return search(All, Config.Settings, Config.Rules, Options);
  SearchCache Searches = loadSearchCache(Config.Rules, Kept);
  Options.Earlier = &Searches;
  Results Found = search(All, Config.Settings, Config.Rules, Options);
  Kept.save(Kept.keyOf({"memo"}, Config.Rules), Searches);
  Kept.save(Key, Found);
  return Found;
}

void saveIndex(ArrayRef<SourceFile> Files, ArrayRef<const FactEntry *> Entries,
               const Configuration &Config, FactCache &Kept) {
  ProjectIndex Project;
  for (const Rule *Enabled : Config.Rules)
    Project.Rules.emplace_back(Enabled->Name);
  for (const auto &[File, Parsed] : zip(Files, Entries)) {
    Project.Files.emplace_back(File.Path, Parsed->Name.Key);
    Project.Stamp =
        cache::hashOf(Project.Stamp + Parsed->Name.Key + Parsed->Name.Stamp +
                      Parsed->Source + Parsed->Base.Stamp);
  }
  Kept.save(Kept.keyOf({"roster"}), Project);
}

ProjectIndex loadIndex(const FactCache &Kept) {
  return Kept.load<ProjectIndex>(Kept.keyOf({"roster"}))
      .value_or(ProjectIndex());
}

} // namespace backend_tidy
