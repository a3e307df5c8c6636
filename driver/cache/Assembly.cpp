#include "driver/cache/Assembly.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace backend_tidy::cache {

/// Each entry, with the numbers of the files that it is a part of.
using Parts = MapVector<const Entry *, std::vector<unsigned>>;

/// A file may have no entry.
static Parts partsOf(ArrayRef<const Entry *> Files, Shelf &Kept) {
  Parts All;
  for (const auto [Number, File] : enumerate(Files))
    if (File)
      for (const Entry *Part : Kept.chainOf(*File))
        All[Part].push_back(Number);
  return All;
}

static Results search(Analysis &Rules, const Parts &All,
                      const std::string &MemoKey, Shelf &Kept, unsigned Jobs) {
  for (const auto &[Part, Numbers] : All)
    Rules.add(decode<Facts>(Part->Facts.Bytes, Kept.root()), Numbers);
  Memo Searches = Kept.load<Memo>(MemoKey).value_or(Memo());
  Results Found = Rules.finish({Jobs, &Searches, Kept.root()});
  Kept.save(MemoKey, Searches);
  return Found;
}

Results analyse(ArrayRef<const Entry *> Files, const Configuration &Config,
                Shelf &Kept, unsigned Jobs) {
  const Parts All = partsOf(Files, Kept);
  std::vector<std::string> Inputs{"results"};
  for (const auto &[Part, Numbers] : All) {
    Inputs.push_back(hashOf(Part->Facts.Bytes));
    append_range(Inputs,
                 map_range(Numbers, [](unsigned N) { return utostr(N); }));
  }
  const std::string Key = Kept.keyOf(Inputs, Config.Rules);
  if (std::optional<Results> Earlier = Kept.load<Results>(Key))
    return std::move(*Earlier);
  Analysis Rules(Config.Settings, Config.Rules);
  Results Found =
      search(Rules, All, Kept.keyOf({"memo"}, Config.Rules), Kept, Jobs);
  Kept.save(Key, Found);
  return Found;
}

void enrol(ArrayRef<SourceFile> Files, ArrayRef<const Entry *> Entries,
           const Configuration &Config, Shelf &Kept) {
  Roster Project;
  for (const Rule *Enabled : Config.Rules)
    Project.Rules.emplace_back(Enabled->Name);
  for (const auto &[File, Parsed] : zip(Files, Entries))
    Project.Files.emplace_back(File.Path, Parsed->Name.Key);
  Kept.save(Kept.keyOf({"roster"}), Project);
}

Results analyseAmongEnrolled(StringRef Path, Facts Own,
                             const Configuration &Config, Shelf &Kept) {
  const Roster Project =
      Kept.load<Roster>(Kept.keyOf({"roster"})).value_or(Roster());
  std::vector<const Entry *> Others;
  unsigned Number = Project.Files.size();
  for (const auto &[File, Key] : Project.Files) {
    if (File == Path)
      Number = Others.size();
    Others.push_back(File == Path ? nullptr : Kept.findSource(Key, File));
  }
  // The last run's rules have left searches to reuse.
  std::vector<const Rule *> Enabled;
  for (const Rule &R : AllRules)
    if (is_contained(Config.Rules, &R) || is_contained(Project.Rules, R.Name))
      Enabled.push_back(&R);
  Analysis Rules(Config.Settings, Enabled);
  Rules.add(std::move(Own), {Number});
  if (Project.Files.empty())
    return Rules.finish();
  return search(Rules, partsOf(Others, Kept), Kept.keyOf({"memo"}, Enabled),
                Kept, /*Jobs=*/1);
}

} // namespace backend_tidy::cache
