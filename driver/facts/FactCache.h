// The entries of one project in the cache, and which of them still hold.
#pragma once

#include "driver/cache/Store.h"
#include "driver/facts/Encoding.h"
#include "driver/facts/FactEntry.h"
#include "driver/support/Installation.h"

#include <list>

namespace backend_tidy {

/// The cache only saves time: what is damaged or cannot be written is done
/// without.
class FactCache {
public:
  /// \p Program is the stamp of backend-tidy. Without a \p Cache, entries last
  /// for this run.
  FactCache(cache::Store *Cache, const Configuration &Config,
            llvm::StringRef Program);
  /// For backend-tidy itself.
  FactCache(cache::Store *Cache, const Configuration &Config)
      : FactCache(Cache, Config, Cache ? Cache->stamp(ownProgram()) : "") {}

  [[nodiscard]] bool isLasting() const { return Cache != nullptr; }
  [[nodiscard]] llvm::StringRef root() const { return Root; }
  /// A hash of \p Parts, \p Rules, the program and the configuration. It is the
  /// same in another checkout.
  [[nodiscard]] std::string
  keyOf(llvm::ArrayRef<std::string> Parts,
        llvm::ArrayRef<const Rule *> Rules = {}) const;
  std::string stampOf(llvm::ArrayRef<std::string> Paths);

  /// Under one key, the latest first.
  const std::list<FactEntry> &versions(const std::string &Key);
  /// Whether the disk is as the entry and its bases found it, its source file
  /// aside.
  bool isCurrent(const FactEntry &One);
  /// These give null, unless the entry is current.
  /// @{
  const FactEntry *findPCH(const EntryId &Name);
  const FactEntry *findSource(const std::string &Key, const std::string &Path);
  /// @}
  const FactEntry &add(FactEntry Made);
  /// For this run only.
  const FactEntry &hold(FactEntry Made) {
    return Unlisted.emplace_back(std::move(Made));
  }
  /// The entry and its bases.
  llvm::SmallVector<const FactEntry *> chainOf(const FactEntry &Top);

  /// Saves a PCH's precompiled form, which rests on \p Base, and returns its
  /// path; empty if that fails.
  std::string savePrecompiled(const EntryId &Name, llvm::StringRef Base,
                              llvm::StringRef Bytes);
  /// Empty if there is none.
  std::string findPrecompiled(const EntryId &Name, llvm::StringRef Base);

  template <class Value> std::optional<Value> load(llvm::StringRef Key) const {
    const std::optional<std::string> Bytes =
        Cache ? Cache->load(Key) : std::nullopt;
    return Bytes ? tryDecode<Value>(*Bytes, Root) : std::nullopt;
  }
  template <class Value>
  void save(llvm::StringRef Key, const Value &Whole) const {
    if (Cache)
      Cache->save(Key, encode(Whole, Root));
  }

private:
  [[nodiscard]] std::string pointerKey(const EntryId &Name,
                                       llvm::StringRef Base) const;

  cache::Store *Cache;
  const Overlay &Tree;
  std::string Root;
  std::string Setting;
  std::map<std::string, std::list<FactEntry>> Loaded;
  std::map<EntryId, const FactEntry *> PCHs;
  std::list<FactEntry> Unlisted;
  llvm::StringMap<std::string> Stamps;
};

} // namespace backend_tidy
