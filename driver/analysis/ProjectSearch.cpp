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

Results searchProject(ArrayRef<const FactEntry *> Files,
                      const Configuration &Config, FactCache &Kept,
                      unsigned Jobs, const std::optional<Location> &Explained,
                      const DebugOutputs &Debug) {
  const Parts All = partsOf(Files, Kept);
  const auto Search = [&](SearchCache *Earlier) {
    RuleRunner Rules(Config.Settings, Config.Rules);
    std::set<std::string> Names;
    for (const auto &[Part, Numbers] : All) {
      auto Gathered = decode<Facts>(Part->Facts.Bytes, Kept.root());
      for (const flow::Function &F : Gathered.Code.Functions)
        Names.insert(F.name());
      Rules.add(std::move(Gathered), Numbers);
    }
    Results Found = Rules.finish({Jobs, Earlier, Kept.root(), Explained,
                                  /*ListsUndefined=*/true, Debug});
    Found.Functions = std::move(Names);
    return Found;
  };
  if (Explained || Debug.Costs)
    return Search(nullptr);
  std::vector<std::string> Inputs{"results"};
  for (const auto &[Part, Numbers] : All) {
    Inputs.push_back(cache::hashOf(Part->Facts.Bytes));
    append_range(Inputs,
                 map_range(Numbers, [](unsigned N) { return utostr(N); }));
  }
  const std::string Key = Kept.keyOf(Inputs, Config.Rules);
  if (std::optional<Results> Earlier = Kept.load<Results>(Key))
    return std::move(*Earlier);
  SearchCache Searches = loadSearchCache(Config.Rules, Kept);
  Results Found = Search(&Searches);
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
