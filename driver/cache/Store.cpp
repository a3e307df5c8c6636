#include "driver/cache/Store.h"

#include "driver/support/Files.h"
#include "driver/support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace backend_tidy::cache {

/// A larger file, such as libtorch, goes by its size and time.
constexpr uint64_t MaxHashedBytes = uint64_t{16} << 20;
/// llvm::pruneCache removes only files that are named so.
constexpr StringLiteral EntryPrefix = "llvmcache-";

std::string hashOf(StringRef Text) {
  const XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Text));
  return utohexstr(Hash.high64, /*LowerCase=*/true, /*Width=*/16) +
         utohexstr(Hash.low64, /*LowerCase=*/true, /*Width=*/16);
}

std::string usualFolder() {
  SmallString<128> Users;
  return sys::path::cache_directory(Users) ? joinPath(Users, "backend-tidy")
                                           : "";
}

std::string compilerEnvironment() {
  std::string All;
  for (const char *Variable :
       {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"})
    All += '\0' + sys::Process::GetEnv(Variable).value_or("");
  return All;
}

Expected<std::unique_ptr<Store>> Store::open(StringRef Folder,
                                             unsigned Megabytes) {
  // A folder of our own, so that nothing else is ever pruned.
  const std::string Own = joinPath(Folder, "entries");
  std::error_code Failed = sys::fs::create_directories(Own);
  if (!Failed)
    Failed = sys::fs::access(Own, sys::fs::AccessMode::Write);
  if (Failed)
    return createStringError("cannot write to the cache '" + Folder +
                             "': " + Failed.message() +
                             "; name another with --cache-dir, or use "
                             "--no-cache");
  return std::unique_ptr<Store>(new Store(canonicalPath(Own), Megabytes));
}

Store::~Store() {
  if (Megabytes != 0)
    pruneCache(Folder, {.Interval = std::chrono::seconds(0),
                        .MaxSizeBytes = uint64_t{Megabytes} << 20});
}

std::optional<std::string> Store::load(StringRef Key) const {
  const std::string Kept = readFile(entry(Key, ".facts")).value_or("");
  const auto [Checksum, Bytes] = StringRef(Kept).split('\n');
  return Checksum == hashOf(Bytes) ? std::optional(Bytes.str()) : std::nullopt;
}

void Store::save(StringRef Key, StringRef Bytes) const {
  consumeError(
      writeFile(entry(Key, ".facts"), (hashOf(Bytes) + "\n" + Bytes).str()));
}

std::string Store::entry(StringRef Key, StringRef Suffix) const {
  return joinPath(Folder, (EntryPrefix + hashOf(Key) + Suffix).str());
}

bool Store::holds(StringRef Path) const { return isInside(Path, Folder); }

std::string Store::stamp(const std::string &Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return "missing";
  if (!sys::fs::is_regular_file(Status))
    return "no file";
  const auto Count = [](sys::TimePoint<> Time) {
    return itostr(Time.time_since_epoch().count());
  };
  const sys::TimePoint<> Changed = Status.getLastModificationTime();
  if (const sys::TimePoint<> Now = std::chrono::system_clock::now();
      Changed >= Opened && Changed <= Now)
    return "seen at " + Count(Now);
  if (Status.getSize() > MaxHashedBytes)
    return utostr(Status.getSize()) + " bytes at " + Count(Changed);

  std::unique_lock Held(Lock);
  if (const auto Known = Stamps.find(Path); Known != Stamps.end())
    return Known->second;
  Held.unlock();
  const std::string Hash = hashOf(readFile(Path).value_or(""));
  Held.lock();
  return Stamps[Path] = Hash;
}

} // namespace backend_tidy::cache
