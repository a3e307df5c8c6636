#include "driver/facts/FactCache.h"

#include "driver/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace backend_tidy {

/// Enough to go back and forth between branches.
constexpr size_t MaxVersions = 3;

FactCache::FactCache(cache::Store *Cache, const Configuration &Config,
                     StringRef Program)
    : Cache(Cache), Tree(Config.Tree), Root(Config.Roots.front()) {
  std::vector<std::string> Parts{Program.str(), cache::compilerEnvironment(),
                                 Config.Text};
  append_range(Parts, Config.Roots);
  Setting = keyOf(Parts);
}

std::string FactCache::keyOf(ArrayRef<std::string> Parts,
                             ArrayRef<const Rule *> Rules) const {
  std::string All = Setting;
  for (const Rule *Enabled : Rules)
    All += Enabled->Name;
  for (const std::string &Part : Parts)
    All += '\0' + join(split(Part, Root), "\1");
  return cache::hashOf(All);
}

std::string FactCache::stampOf(ArrayRef<std::string> Paths) {
  std::string All;
  for (const std::string &Path : Cache ? Paths : ArrayRef<std::string>())
    All += Cache->stamp(Tree.locate(Path)) + '\n';
  return cache::hashOf(All);
}

const std::list<FactEntry> &FactCache::versions(const std::string &Key) {
  const auto [Found, IsNew] = Loaded.try_emplace(Key);
  if (IsNew && !Key.empty())
    if (auto Kept = load<std::list<FactEntry>>(Key))
      Found->second = std::move(*Kept);
  return Found->second;
}

bool FactCache::isCurrent(const FactEntry &One) {
  // Entries look at much the same files.
  std::string All;
  for (const std::string &Path : One.Consulted) {
    const auto [Known, IsNew] = Stamps.try_emplace(Path);
    if (IsNew)
      Known->second = Cache->stamp(Tree.locate(Path));
    All += Known->second + '\n';
  }
  return cache::hashOf(All) == One.Name.Stamp &&
         (One.Base.Key.empty() || findPCH(One.Base));
}

const FactEntry *FactCache::findPCH(const EntryId &Name) {
  const auto [Known, IsNew] = PCHs.try_emplace(Name);
  if (IsNew && !Name.Key.empty())
    for (const FactEntry &One : versions(Name.Key))
      if (One.Name == Name && isCurrent(One))
        return Known->second = &One;
  return Known->second;
}

const FactEntry *FactCache::findSource(const std::string &Key,
                                       const std::string &Path) {
  const std::string Source = stampOf(Path);
  for (const FactEntry &One : versions(Key))
    if (One.Source == Source && isCurrent(One))
      return &One;
  return nullptr;
}

const FactEntry &FactCache::add(FactEntry Made) {
  versions(Made.Name.Key);
  std::list<FactEntry> &All = Loaded[Made.Name.Key];
  const FactEntry &Added = All.emplace_front(std::move(Made));
  // Others may still point at one that goes.
  for (auto It = std::next(All.begin()); It != All.end();)
    if (const auto Old = It++;
        (Old->Name == Added.Name && Old->Source == Added.Source &&
         Old->Base == Added.Base) ||
        static_cast<size_t>(std::distance(All.begin(), Old)) >= MaxVersions)
      Unlisted.splice(Unlisted.end(), All, Old);
  save(Added.Name.Key, All);
  PCHs[Added.Name] = &Added;
  return Added;
}

SmallVector<const FactEntry *> FactCache::chainOf(const FactEntry &Top) {
  SmallVector<const FactEntry *> Chain;
  for (const FactEntry *One = &Top; One; One = findPCH(One->Base))
    Chain.push_back(One);
  return Chain;
}

/// A precompiled header holds absolute paths, that of its base among them.
std::string FactCache::pointerKey(const EntryId &Name, StringRef Base) const {
  return Cache->entry(Root) + Name.Key + Name.Stamp + Base.str();
}

std::string FactCache::savePrecompiled(const EntryId &Name, StringRef Base,
                                       StringRef Bytes) {
  const std::string Checksum = cache::hashOf(Bytes);
  std::string Path = Cache->entry(Checksum, ".pch");
  if (errorToBool(writeFile(Path, Bytes)))
    return "";
  Cache->save(pointerKey(Name, Base), Checksum);
  return Path;
}

std::string FactCache::findPrecompiled(const EntryId &Name, StringRef Base) {
  const std::string Checksum = Cache->load(pointerKey(Name, Base)).value_or("");
  const std::string Path = Cache->entry(Checksum, ".pch");
  const auto Read = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  return Read && cache::hashOf((*Read)->getBuffer()) == Checksum ? Path : "";
}

} // namespace backend_tidy
