#include "driver/verify/BuildCache.h"

#include "driver/support/Files.h"
#include "driver/support/Paths.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy::verify {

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

Expected<std::string> BuildCache::store(StringRef Text) {
  std::string Path = Entries.entry(Text, ".source");
  if (readFile(Path) != Text)
    if (Error Failed = writeFile(Path, Text))
      return Failed;
  return Path;
}

std::string BuildCache::productOf(std::string Key, StringRef Directory,
                                  StringRef Rule) {
  for (const std::string &Input : prerequisitesIn(Rule)) {
    SmallString<256> Path(Input);
    Path = absolutePath(Path, Directory);
    // An entry's name says what it holds.
    if (!Entries.holds(Path))
      Key += '\0' + Input + '\0' + Entries.stamp(Path.str().str());
  }
  return Entries.entry(Key);
}

/// The size that \p Path has, on a line of its own.
static std::string sizeLine(const std::string &Path) {
  uint64_t Size = 0;
  return (sys::fs::file_size(Path, Size) ? "none" : std::to_string(Size)) +
         "\n";
}

Product BuildCache::make(const Step &What) {
  std::string Key = What.Directory + '\0' +
                    Entries.stamp(What.Arguments.front()) +
                    cache::compilerEnvironment();
  for (const std::string &Argument : What.Arguments)
    Key += '\0' + Argument;
  const std::string RulePath = Entries.entry(Key, ".inputs");
  if (const std::optional<std::string> Rule = readFile(RulePath)) {
    const std::string Path =
        productOf(Key, What.Directory, *Rule) + What.Suffix;
    // The log opens with the product's size, which shows one that was cut
    // short.
    const std::string Kept = readFile(Path + ".log").value_or("");
    if (StringRef Log = Kept; Log.consume_front(sizeLine(Path)))
      return {Path, Log.str()};
  }

  SmallString<128> Unique;
  sys::fs::createUniquePath(Entries.entry(Key, "-%%%%%%%%"), Unique,
                            /*MakeAbsolute=*/false);
  const std::string Output = Unique.str().str();
  const std::string NewRule = Output + ".inputs";
  const std::string NewLog = Output + ".log";
  const auto Tidy = make_scope_exit([&] {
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
  const std::string Log = readFile(NewLog).value_or("");
  if (!Ended.Succeeded)
    return {"", Log + "error: " + What.Arguments.front() + " " + Ended.How};

  const std::string Path =
      productOf(Key, What.Directory, readFile(NewRule).value_or("")) +
      What.Suffix;
  Error Failed = writeFile(Path + ".log", sizeLine(Output) + Log);
  for (const auto &[From, To] : {std::pair(Output, Path), {NewRule, RulePath}})
    Failed = joinErrors(std::move(Failed),
                        errorCodeToError(sys::fs::rename(From, To)));
  if (Failed)
    return {"",
            "error: cannot write to the cache: " + toString(std::move(Failed))};
  return {Path, Log};
}

} // namespace backend_tidy::verify
