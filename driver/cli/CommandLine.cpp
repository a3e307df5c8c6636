#include "driver/cli/CommandLine.h"

#include "driver/config/Spelling.h"
#include "driver/project/FileKinds.h"
#include "driver/support/Files.h"
#include "driver/support/Installation.h"
#include "driver/support/Version.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace backend_tidy {

bool CommandLine::StyleParser::parse(cl::Option &Owner, StringRef Name,
                                     StringRef Given, Style &Into) {
  SmallVector<StringRef> Valid;
  for (unsigned Index = 0; Index < getNumOptions(); ++Index)
    if (Valid.emplace_back(getOption(Index)).equals_insensitive(Given))
      return parser::parse(Owner, Name, Valid.back(), Into);
  return Owner.error(unknownName("format", Given, Valid));
}

bool CommandLine::parse(ArrayRef<const char *> Arguments) {
  const ArrayRef<const char *> Own =
      Arguments.take_until([](StringRef A) { return A == "--"; });
  if (Own.size() != Arguments.size())
    Trailing.emplace(Own.end() + 1, Arguments.end());
  for (cl::SubCommand *Each : {&Check, &Verify, &Rules, &Explain, &Init,
                               &cl::SubCommand::getTopLevel()})
    cl::HideUnrelatedOptions(Category, *Each);
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "backend-tidy " << ReleaseVersion
        << " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  return cl::ParseCommandLineOptions(
      static_cast<int>(Own.size()), Own.data(),
      "Finds faults in PyTorch device backends and Vulkan compute code\n",
      &errs());
}

static Expected<verify::Options> verifyOptions(const CommandLine &Given) {
  const bool Watches = Given.Command.getNumOccurrences() != 0;
  if (Watches && StringRef(Given.Command).trim().empty())
    return createStringError("--run needs a command");
  for (const cl::Option *ForWitnesses :
       std::initializer_list<const cl::Option *>{std::addressof(Given.Link),
                                                 &Given.Keep, &Given.Seconds,
                                                 &Given.Megabytes})
    if (Watches && ForWitnesses->getNumOccurrences() != 0)
      return createStringError("--" + ForWitnesses->ArgStr +
                               " is for witnesses, and --run builds none");
  if (Given.Seconds == 0 || Given.Megabytes == 0)
    return createStringError(
        "--time-limit and --memory-limit must be greater than 0");

  verify::Options Chosen{.Command =
                             Watches ? std::optional(Given.Command.getValue())
                                     : std::nullopt,
                         .KeepFolder = Given.Keep,
                         .Within = {Given.Seconds, Given.Megabytes},
                         .FailsOnlyIfConfirmed = Given.OnlyConfirmed,
                         .Prefix = installedPath()};
  if (!sys::fs::exists(Chosen.Prefix + "/lib/libBackendTidyShim.so"))
    return createStringError("verify needs lib/libBackendTidyShim.so in '" +
                             Chosen.Prefix +
                             "'; build or install the whole project");
  BumpPtrAllocator Arena;
  StringSaver Saver(Arena);
  SmallVector<const char *> Libraries;
  for (const std::string &Flags : Given.Link)
    cl::TokenizeGNUCommandLine(Flags, Saver, Libraries);
  Chosen.Libraries.assign(Libraries.begin(), Libraries.end());
  return Chosen;
}

static Expected<Shard> readShard(StringRef Text) {
  const auto [Number, Count] = Text.split('/');
  Shard Read{};
  if (Number.trim().getAsInteger(10, Read.Number) ||
      Count.trim().getAsInteger(10, Read.Count) || Read.Number == 0 ||
      Read.Number > Read.Count)
    return createStringError(
        "--shard takes I/N with I from 1 to N, as in 2/4, and not '" + Text +
        "'");
  return Read;
}

/// A column may follow, as in a place that is copied from a diagnostic.
static Error readLine(StringRef Text, CheckOptions &Into) {
  unsigned Line = 0;
  StringRef File = Text.trim().rtrim(':');
  for (int Numbers = 0; Numbers < 2 && !sys::fs::exists(File) &&
                        !File.rsplit(':').second.getAsInteger(10, Line);
       ++Numbers)
    File = File.rsplit(':').first;
  if (Line == 0)
    return createStringError("explain takes a rule or FILE:LINE, with lines "
                             "from 1, and not '" +
                             Text + "'");
  Into.Paths = {File.str()};
  Into.ExplainedLine = Line;
  return Error::success();
}

static Error requireConsistency(const CommandLine &Given) {
  using Pair = std::pair<const cl::Option &, const cl::Option &>;
  for (const auto &[One, Other] :
       {Pair(Given.CacheFolder, Given.NoCache), Pair(Given.Since, Given.Staged),
        Pair(Given.Revision, Given.Staged),
        Pair(Given.NewBaseline, Given.Since),
        Pair(Given.NewBaseline, Given.Staged),
        Pair(Given.NewBaseline, Given.Fix),
        Pair(Given.NewBaseline, Given.Format),
        Pair(Given.NewBaseline, Given.Output)})
    if (One.getNumOccurrences() != 0 && Other.getNumOccurrences() != 0)
      return createStringError("give --" + One.ArgStr +
                               (Other.ArgStr.size() == 1 ? " or -" : " or --") +
                               Other.ArgStr + ", not both");
  // An unset variable in a script must not turn a gate off.
  for (const auto *Named :
       {&Given.Since, &Given.Revision, &Given.Baseline, &Given.NewBaseline})
    if (Named->getNumOccurrences() != 0 && Named->empty())
      return createStringError("--" + Named->ArgStr + " needs a " +
                               Named->ValueStr);
  if (Given.CacheSize == 0)
    return createStringError(
        "--cache-size must be greater than 0; --no-cache keeps nothing");
  return Error::success();
}

/// lintrunner lists every file that its patterns match, one a line.
static Error readPathsFile(StringRef File, std::vector<std::string> &Paths) {
  const std::optional<std::string> Text = readFile(File);
  if (!Text)
    return createStringError("cannot read the list of paths '" + File + "'");
  const std::string Lines = plainText(*Text);
  for (const StringRef Line : split(Lines, '\n'))
    if (const StringRef Path = sys::fs::exists(Line) ? Line : Line.trim();
        isCode(Path) || sys::fs::is_directory(Path))
      Paths.emplace_back(Path);
  return Error::success();
}

Expected<std::optional<CheckOptions>> CommandLine::checkOptions() const {
  if (Error Invalid = requireConsistency(*this))
    return Invalid;
  constexpr std::array Writers{writeText,   writeJson,   writeSarif,
                               writeGitHub, writeGitLab, writeLintrunner,
                               writeHtml};
  CheckOptions Options{
      .Paths = {Paths.begin(), Paths.end()},
      .Flags = {BuildFolder, Trailing},
      .Checks = Checks,
      .ConfigurationFile = Config,
      .OutputFile = Output,
      .CacheFolder = cacheFolder(),
      .CacheMegabytes = CacheSize,
      .ParsesEveryBody = NoCache,
      .Gating = {Since.empty() ? std::nullopt : std::optional(Since.getValue()),
                 Staged, Baseline, NewBaseline, Stale, Revision},
      .Style = Writers[Format],
      .Jobs = Jobs,
      .AppliesFixes = Fix,
      .DumpsIR = DumpIR,
      .LogsSearch = LogSearch,
      .WritesStatistics = Statistics};
  if (FailsOnIncomplete != cl::BOU_UNSET)
    Options.FailsOnIncomplete = FailsOnIncomplete == cl::BOU_TRUE;
  if (auto &Flags = Options.Flags.Flags; Format == Lintrunner && Flags &&
                                         !Flags->empty() &&
                                         Flags->back().starts_with('@')) {
    if (Error Invalid = readPathsFile(Flags->back().substr(1), Options.Paths))
      return Invalid;
    if (Options.Paths.empty())
      return std::nullopt;
    if (Flags->pop_back(); Flags->empty())
      Flags.reset();
  }
  if (namesLine())
    if (Error Invalid = readLine(Subject, Options))
      return Invalid;
  if (Share.getNumOccurrences() != 0)
    if (Error Invalid = readShard(Share).moveInto(Options.Share))
      return Invalid;
  if (Verify)
    if (Error Invalid = verifyOptions(*this).moveInto(Options.Verifies))
      return Invalid;
  return Options;
}

} // namespace backend_tidy
