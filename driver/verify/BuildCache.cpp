#include "driver/verify/BuildCache.h"

#include "driver/Paths.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace backend_tidy::verify {

constexpr uint64_t MaxCacheBytes = uint64_t{2} << 30;
/// A larger file, such as libtorch, goes by its size and time.
constexpr uint64_t MaxHashedBytes = uint64_t{16} << 20;
/// llvm::pruneCache removes only files that are named so.
constexpr StringLiteral EntryPrefix = "llvmcache-";

static std::string hashOf(StringRef Text) {
  const XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(Text));
  return utohexstr(Hash.high64, true, 16) + utohexstr(Hash.low64, true, 16);
}

static std::optional<std::string> contentsOf(const Twine &Path) {
  const auto Read = MemoryBuffer::getFile(Path);
  return Read ? std::optional((*Read)->getBuffer().str()) : std::nullopt;
}

Words prerequisitesIn(StringRef Rule) {
  Words Paths(1);
  Rule = Rule.split(": ").second;
  while (!Rule.empty() && !Rule.starts_with("\n")) {
    if (Rule.consume_front("\\\n") || Rule.consume_front(" ")) {
      Paths.emplace_back();
      continue;
    }
    if (Rule.starts_with("\\ ") || Rule.starts_with("\\#") ||
        Rule.starts_with("$$"))
      Rule = Rule.drop_front();
    Paths.back() += Rule.front();
    Rule = Rule.drop_front();
  }
  std::erase(Paths, "");
  return Paths;
}

Expected<std::unique_ptr<BuildCache>> BuildCache::open(StringRef Folder) {
  std::error_code Failed = sys::fs::create_directories(Folder);
  if (!Failed)
    Failed = sys::fs::access(Folder, sys::fs::AccessMode::Write);
  if (Failed)
    return createStringError("cannot write to the cache '" + Folder +
                             "': " + Failed.message() +
                             "; name another with --cache-dir, or use "
                             "--no-cache");
  return std::unique_ptr<BuildCache>(new BuildCache(canonicalPath(Folder)));
}

BuildCache::~BuildCache() {
  pruneCache(Folder, {.MaxSizeBytes = MaxCacheBytes});
}

std::string BuildCache::entry(StringRef Key, StringRef Suffix) const {
  return joinPath(Folder, (EntryPrefix + hashOf(Key) + Suffix).str());
}

Expected<std::string> BuildCache::store(StringRef Text) {
  std::string Path = entry(Text, ".source");
  if (contentsOf(Path) != Text)
    if (Error Failed = writeToOutput(Path, [&](raw_ostream &Out) {
          Out << Text;
          return Error::success();
        }))
      return Failed;
  return Path;
}

std::string BuildCache::stamp(const std::string &Path) {
  {
    const std::scoped_lock Held(Lock);
    if (const auto Known = Stamps.find(Path); Known != Stamps.end())
      return Known->second;
  }
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status))
    return "missing";
  std::string Made = Status.getSize() <= MaxHashedBytes
                         ? hashOf(contentsOf(Path).value_or(""))
                         : utostr(Status.getSize()) + "@" +
                               itostr(Status.getLastModificationTime()
                                          .time_since_epoch()
                                          .count());
  const std::scoped_lock Held(Lock);
  return Stamps[Path] = Made;
}

std::string BuildCache::keyWithInputs(std::string Key, StringRef Directory,
                                      StringRef Rule) {
  for (const std::string &Input : prerequisitesIn(Rule)) {
    SmallString<256> Path(Input);
    sys::path::make_absolute(Directory, Path);
    // An entry's name says what it holds.
    if (!isInside(Path, Folder))
      Key += '\0' + Input + '\0' + stamp(Path.str().str());
  }
  return Key;
}

Product BuildCache::make(const Step &What) {
  std::string Key = What.Directory + '\0' + stamp(What.Arguments.front());
  for (const std::string &Argument : What.Arguments)
    Key += '\0' + Argument;
  for (const char *Variable :
       {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"})
    Key += '\0' + sys::Process::GetEnv(Variable).value_or("");
  const std::string RulePath = entry(Key, ".inputs");
  if (const std::optional<std::string> Rule = contentsOf(RulePath)) {
    const std::string Path = entry(keyWithInputs(Key, What.Directory, *Rule));
    if (std::optional<std::string> Log = contentsOf(Path + ".log");
        Log && sys::fs::exists(Path))
      return {Path, std::move(*Log)};
  }

  SmallString<128> Unique;
  sys::fs::createUniquePath(entry(Key, "-%%%%%%%%"), Unique, false);
  const std::string Output = Unique.str().str();
  const std::string NewRule = Output + ".inputs";
  const std::string NewLog = Output + ".log";
  const scope_exit Tidy([&] {
    for (const std::string &Left : {Output, NewRule, NewLog})
      consumeError(errorCodeToError(sys::fs::remove(Left)));
  });
  Launch Tool{What.Arguments, What.Directory, NewLog, {{"LC_ALL", "C"}}};
  append_range(
      Tool.Arguments,
      What.Runs == Step::Compiler
          ? Words{"-o", Output, "-MD", "-MT", "output", "-MF", NewRule}
          : Words{"-o", Output, "-Xlinker", "--dependency-file=" + NewRule});
  const Ending Ended = run(Tool);
  const std::string Log = contentsOf(NewLog).value_or("");
  if (!Ended.Succeeded)
    return {"", Log + "error: " + What.Arguments.front() + " " + Ended.How};

  const std::string Path = entry(
      keyWithInputs(Key, What.Directory, contentsOf(NewRule).value_or("")));
  for (const auto &[From, To] :
       {std::pair(NewLog, Path + ".log"), {Output, Path}, {NewRule, RulePath}})
    if (const std::error_code Failed = sys::fs::rename(From, To))
      return {"", "error: cannot write '" + To + "': " + Failed.message()};
  return {Path, Log};
}

} // namespace backend_tidy::verify
