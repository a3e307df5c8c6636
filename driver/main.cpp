// The command line.
#include "driver/Check.h"
#include "driver/ConfigurationReader.h"
#include "driver/Embedded.h"
#include "driver/RuleSelection.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"

#include <csignal>

using namespace llvm;
using namespace backend_tidy;

namespace {

struct CommandLine {
  cl::OptionCategory Category{"backend-tidy options"};
  cl::SubCommand Check{"check", "Find faults in a project"};
  cl::SubCommand Verify{"verify",
                        "Find faults, and run the code to prove them"};
  cl::SubCommandGroup Both{&Check, &Verify};
  cl::SubCommand Rules{"rules", "List the rules"};
  cl::SubCommand Explain{"explain", "Print a rule's page"};

  cl::list<std::string> Paths{cl::Positional, cl::sub(Both),
                              cl::desc("[PATH...] [-- COMPILER_FLAGS]")};
  cl::opt<std::string> BuildFolder{
      "p", cl::sub(Both), cl::cat(Category), cl::value_desc("folder"),
      cl::desc("Where compile_commands.json or compile_flags.txt is")};
  cl::opt<std::string> Checks{
      "checks", cl::sub(Both), cl::cat(Category), cl::value_desc("globs"),
      cl::desc("Rules to run, as in 'vulkan-*' or '-torch-*'")};
  cl::opt<std::string> Config{
      "config", cl::sub(Both), cl::cat(Category), cl::value_desc("file"),
      cl::desc("Use this instead of the nearest .backend-tidy.yaml")};
  cl::opt<bool> Fix{"fix", cl::sub(Both), cl::cat(Category),
                    cl::desc("Apply the fixes that keep behaviour")};
  cl::opt<unsigned> Jobs{
      "j",
      cl::Prefix,
      cl::sub(Both),
      cl::cat(Category),
      cl::value_desc("N"),
      cl::desc("Files to work on at once (default: one per core)")};
  cl::opt<Format> Style{
      "format", cl::sub(Both), cl::cat(Category),
      cl::desc("How to write findings"),
      cl::values(clEnumValN(Format::Text, "text", "As Clang does (default)"),
                 clEnumValN(Format::Json, "json", "For programs"))};
  cl::opt<std::string> Output{
      "o", cl::sub(Both), cl::cat(Category), cl::value_desc("file"),
      cl::desc("Write findings there instead of to standard output")};
  cl::opt<std::string> CacheFolder{
      "cache-dir", cl::sub(Both), cl::cat(Category), cl::value_desc("folder"),
      cl::desc("Where to keep parsed files and builds (default: "
               "~/.cache/backend-tidy)")};
  cl::opt<bool> NoCache{
      "no-cache", cl::sub(Both), cl::cat(Category),
      cl::desc("Do everything anew, share nothing, and keep nothing")};
  cl::opt<unsigned> CacheSize{
      "cache-size",
      cl::sub(Both),
      cl::cat(Category),
      cl::value_desc("MB"),
      cl::init(cache::UsualMegabytes),
      cl::desc("What the cache may keep (default: 2048)")};
  cl::opt<std::string> Share{
      "shard", cl::sub(Both), cl::cat(Category), cl::value_desc("I/N"),
      cl::desc("Only fill the cache, for share I of N of the files")};

  cl::opt<std::string> Command{
      "run", cl::sub(Verify), cl::cat(Category), cl::value_desc("command"),
      cl::desc("Watch this shell command instead of running witnesses")};
  cl::list<std::string> Link{
      "link", cl::sub(Verify), cl::cat(Category), cl::value_desc("flags"),
      cl::desc("Libraries and linker flags for witnesses")};
  cl::opt<std::string> Keep{
      "keep", cl::sub(Verify), cl::cat(Category), cl::value_desc("folder"),
      cl::desc("Leave a reproducer for each finding there")};
  cl::opt<bool> OnlyConfirmed{
      "fail-only-confirmed", cl::sub(Verify), cl::cat(Category),
      cl::desc("Exit with 1 only for a confirmed finding")};
  cl::opt<unsigned> Seconds{"time-limit",
                            cl::sub(Verify),
                            cl::cat(Category),
                            cl::value_desc("seconds"),
                            cl::init(Limits().Seconds),
                            cl::desc("For one run of a witness (default: 60)")};
  cl::opt<unsigned> Megabytes{
      "memory-limit",
      cl::sub(Verify),
      cl::cat(Category),
      cl::value_desc("MB"),
      cl::init(Limits().Megabytes),
      cl::desc("For one run of a witness (default: 4096)")};

  cl::opt<std::string> RuleName{cl::Positional, cl::Required, cl::sub(Explain),
                                cl::desc("RULE")};
};

} // namespace

static StringRef pageOf(const Rule &R) {
  return embeddedText(("docs/rules/" + R.Name + ".md").str());
}

/// A page opens with its title and a summary of one line.
static ExitStatus listRules() {
  for (const Rule &R : AllRules)
    outs() << R.Name << "\n    "
           << pageOf(R).split('\n').second.ltrim().split('\n').first << '\n';
  return Clean;
}

static Expected<ExitStatus> explain(StringRef Name) {
  Expected<const Rule *> Found = findRule(Name);
  if (!Found)
    return Found.takeError();
  outs() << pageOf(**Found);
  return Clean;
}

static Expected<verify::Options> verifyOptions(const CommandLine &Given,
                                               const char *Program) {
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
    return createStringError("a limit must be greater than 0");

  const std::string Own = sys::fs::getMainExecutable(
      Program, reinterpret_cast<void *>(&verifyOptions));
  verify::Options Chosen{
      .Command =
          Watches ? std::optional(Given.Command.getValue()) : std::nullopt,
      .KeepFolder = Given.Keep,
      .Within = {Given.Seconds, Given.Megabytes},
      .FailsOnlyIfConfirmed = Given.OnlyConfirmed,
      .Prefix = sys::path::parent_path(sys::path::parent_path(Own)).str()};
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

static Expected<ExitStatus> run(ArrayRef<const char *> Arguments) {
  const ArrayRef<const char *> Own =
      Arguments.take_until([](StringRef A) { return A == "--"; });
  CommandLine Given;
  for (cl::SubCommand *Command :
       {&Given.Check, &Given.Verify, &Given.Rules, &Given.Explain,
        &cl::SubCommand::getTopLevel()})
    cl::HideUnrelatedOptions(Given.Category, *Command);
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "backend-tidy " BACKEND_TIDY_VERSION " (LLVM " LLVM_VERSION_STRING
           ")\n";
  });
  if (!cl::ParseCommandLineOptions(
          static_cast<int>(Own.size()), Own.data(),
          "Finds faults in PyTorch device backends and Vulkan compute code\n",
          &errs()))
    return Trouble;
  if (Given.Rules)
    return listRules();
  if (Given.Explain)
    return explain(Given.RuleName);
  if (!Given.Check && !Given.Verify)
    return createStringError(
        "give a command: check, verify, rules or explain; --help says more");

  CheckOptions Options{.Paths = Given.Paths,
                       .BuildFolder = Given.BuildFolder,
                       .Checks = Given.Checks,
                       .ConfigurationFile = Given.Config,
                       .OutputFile = Given.Output,
                       .CacheFolder = Given.CacheFolder,
                       .CacheMegabytes = Given.CacheSize,
                       .ParsesEveryBody = Given.NoCache,
                       .Style = Given.Style,
                       .Jobs = Given.Jobs,
                       .AppliesFixes = Given.Fix};
  if (Given.NoCache && !Given.CacheFolder.empty())
    return createStringError("give --cache-dir or --no-cache, not both");
  if (Given.CacheSize == 0)
    return createStringError(
        "--cache-size must be greater than 0; --no-cache keeps nothing");
  if (!Given.NoCache && Given.CacheFolder.empty())
    Options.CacheFolder = cache::usualFolder();
  if (Given.Share.getNumOccurrences() != 0)
    if (Error Invalid = readShard(Given.Share).moveInto(Options.Share))
      return Invalid;
  if (Own.size() != Arguments.size())
    Options.CompilerFlags.emplace(Own.end() + 1, Arguments.end());
  if (Given.Verify)
    if (Error Invalid =
            verifyOptions(Given, Arguments.front()).moveInto(Options.Verifies))
      return Invalid;
  return check(Options);
}

int main(int Count, const char **Arguments) {
  const InitLLVM Process(Count, Arguments);
  // A limit on file size is then an error that can be reported.
  std::signal(SIGXFSZ, SIG_IGN);
  setBugReportMsg(
      "backend-tidy crashed. Please report it, with the text below.\n");
  Expected<ExitStatus> Status = run({Arguments, static_cast<size_t>(Count)});
  if (Status)
    return *Status;
  handleAllErrors(
      Status.takeError(),
      [](const InputError &Located) { errs() << Located.message() << '\n'; },
      [](const ErrorInfoBase &Other) {
        errs() << "backend-tidy: error: " << Other.message() << '\n';
      });
  return Trouble;
}
