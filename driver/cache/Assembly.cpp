#include "driver/cache/Assembly.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy::cache {

Parts partsOf(ArrayRef<const Entry *> Files, Shelf &Kept) {
  Parts All;
  for (const auto [Number, File] : enumerate(Files))
    if (File)
      for (const Entry *Part : Kept.chainOf(*File))
        All[Part].push_back(Number);
  return All;
}

Memo memoOf(ArrayRef<const Rule *> Rules, const Shelf &Kept) {
  return Kept.load<Memo>(Kept.keyOf({"memo"}, Rules)).value_or(Memo());
}

Results analyse(ArrayRef<const Entry *> Files, const Configuration &Config,
                Shelf &Kept, unsigned Jobs,
                const std::optional<Location> &Explained) {
  const Parts All = partsOf(Files, Kept);
  const auto Search = [&](Memo *Earlier) {
    Analysis Rules(Config.Settings, Config.Rules);
    std::set<std::string> Names;
    for (const auto &[Part, Numbers] : All) {
      auto Gathered = decode<Facts>(Part->Facts.Bytes, Kept.root());
      for (const flow::Function &F : Gathered.Code.Functions)
        Names.insert(F.name());
      Rules.add(std::move(Gathered), Numbers);
    }
    Results Found = Rules.finish(
        {Jobs, Earlier, Kept.root(), Explained, /*ListsUndefined=*/true});
    Found.Functions = std::move(Names);
    return Found;
  };
  if (Explained)
    return Search(nullptr);
  std::vector<std::string> Inputs{"results"};
  for (const auto &[Part, Numbers] : All) {
    Inputs.push_back(hashOf(Part->Facts.Bytes));
    append_range(Inputs,
                 map_range(Numbers, [](unsigned N) { return utostr(N); }));
  }
  const std::string Key = Kept.keyOf(Inputs, Config.Rules);
  if (std::optional<Results> Earlier = Kept.load<Results>(Key))
    return std::move(*Earlier);
  Memo Searches = memoOf(Config.Rules, Kept);
  Results Found = Search(&Searches);
  Kept.save(Kept.keyOf({"memo"}, Config.Rules), Searches);
  Kept.save(Key, Found);
  return Found;
}

void enrol(ArrayRef<SourceFile> Files, ArrayRef<const Entry *> Entries,
           const Configuration &Config, Shelf &Kept) {
  Roster Project;
  for (const Rule *Enabled : Config.Rules)
    Project.Rules.emplace_back(Enabled->Name);
  for (const auto &[File, Parsed] : zip(Files, Entries)) {
    Project.Files.emplace_back(File.Path, Parsed->Name.Key);
    Project.Stamp =
        hashOf(Project.Stamp + Parsed->Name.Key + Parsed->Name.Stamp +
               Parsed->Source + Parsed->Base.Stamp);
  }
  Kept.save(Kept.keyOf({"roster"}), Project);
}

Roster rosterOf(const Shelf &Kept) {
  return Kept.load<Roster>(Kept.keyOf({"roster"})).value_or(Roster());
}

} // namespace backend_tidy::cache
