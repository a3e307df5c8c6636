// The commands and their options, and which of them go together.
#pragma once

#include "driver/cli/Check.h"

#include "llvm/Support/CommandLine.h"

namespace backend_tidy {

namespace cl = llvm::cl;

struct CommandLine {
  enum Style : uint8_t { Text, Json, Sarif, GitHub, GitLab, Lintrunner, Html };
  /// LLVM's own says that it "cannot find option" for a wrong value.
  struct StyleParser : cl::parser<Style> {
    using parser::parser;
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): by design.
    bool parse(cl::Option &Owner, llvm::StringRef Name, llvm::StringRef Given,
               Style &Into);
  };

  cl::OptionCategory Category{"backend-tidy options"};
  cl::SubCommand Check{"check", "Find faults in a project"};
  cl::SubCommand Verify{"verify",
                        "Find faults, and run the code to prove them"};
  cl::SubCommandGroup Both{&Check, &Verify};
  cl::SubCommand Rules{"rules", "List the rules"};
  cl::SubCommand Explain{"explain",
                         "Print a rule's page, or say why a line is silent"};
  cl::SubCommand Init{"init", "Write a project's first settings"};

  cl::list<std::string> Paths{cl::Positional, cl::sub(Both),
                              cl::desc("[PATH...] [-- COMPILER_FLAGS]")};
  cl::opt<std::string> BuildFolder{
      "p",
      cl::sub(Both),
      cl::sub(Init),
      cl::sub(Explain),
      cl::cat(Category),
      cl::value_desc("folder"),
      cl::desc("Where compile_commands.json or compile_flags.txt is")};
  cl::opt<std::string> Checks{
      "checks",
      cl::sub(Both),
      cl::sub(Explain),
      cl::cat(Category),
      cl::value_desc("globs"),
      cl::desc("Rules to run, as in 'vulkan-*' or '-torch-*'")};
  cl::opt<std::string> Config{
      "config",
      cl::sub(Both),
      cl::sub(Explain),
      cl::cat(Category),
      cl::value_desc("file"),
      cl::desc("Use this instead of the nearest .backend-tidy.yaml")};
  cl::opt<bool> Fix{"fix", cl::sub(Both), cl::cat(Category),
                    cl::desc("Apply the safe fixes")};
  cl::opt<cl::boolOrDefault> FailsOnIncomplete{
      "fail-on-incomplete", cl::sub(Both), cl::cat(Category),
      cl::desc("Exit with 2 if some code was not checked")};
  cl::opt<unsigned> Jobs{
      "j",
      cl::Prefix,
      cl::sub(Both),
      cl::sub(Init),
      cl::sub(Explain),
      cl::cat(Category),
      cl::value_desc("N"),
      cl::desc("Files to work on at once (default: one per core)")};
  cl::opt<Style, /*ExternalStorage=*/false, StyleParser> Format{
      "format", cl::sub(Both), cl::cat(Category),
      cl::desc("How to write findings"),
      cl::values(
          clEnumValN(Text, "text", "As Clang does (default)"),
          clEnumValN(Json, "json", "For programs"),
          clEnumValN(Html, "html", "One page, with the source of each path"),
          clEnumValN(Sarif, "sarif", "For code scanning"),
          clEnumValN(GitHub, "github", "Annotations and a job summary"),
          clEnumValN(GitLab, "gitlab", "A Code Quality report"),
          clEnumValN(Lintrunner, "lintrunner", "JSON lines; exits with 0"))};
  cl::opt<std::string> Output{
      "o", cl::sub(Both), cl::cat(Category), cl::value_desc("file"),
      cl::desc("Write findings there instead of to standard output")};
  cl::opt<std::string> CacheFolder{
      "cache-dir",
      cl::sub(Both),
      cl::sub(Init),
      cl::sub(Explain),
      cl::cat(Category),
      cl::value_desc("folder"),
      cl::desc("Where to keep parsed files and builds (default: "
               "~/.cache/backend-tidy)")};
  cl::opt<bool> NoCache{
      "no-cache", cl::sub(Both), cl::sub(Explain), cl::cat(Category),
      cl::desc("Do everything anew, share nothing, and keep nothing")};
  cl::opt<unsigned> CacheSize{
      "cache-size",
      cl::sub(Both),
      cl::sub(Explain),
      cl::cat(Category),
      cl::value_desc("MB"),
      cl::init(cache::UsualMegabytes),
      cl::desc("What the cache may keep (default: 2048)")};
  cl::opt<std::string> Share{
      "shard", cl::sub(Both), cl::cat(Category), cl::value_desc("I/N"),
      cl::desc("Only fill the cache, for share I of N of the files")};

  cl::opt<std::string> Since{
      "since", cl::sub(Both), cl::cat(Category), cl::value_desc("revision"),
      cl::desc("Report only what is new since HEAD left this revision")};
  cl::opt<std::string> Revision{
      "revision", cl::sub(Both), cl::cat(Category), cl::value_desc("revision"),
      cl::desc("Judge this commit instead of the work tree")};
  cl::opt<bool> Staged{
      "staged", cl::sub(Both), cl::cat(Category),
      cl::desc("Report only what the staged changes introduce")};
  cl::opt<std::string> Baseline{
      "baseline", cl::sub(Both), cl::cat(Category), cl::value_desc("file"),
      cl::desc("Report only what this file does not accept")};
  cl::opt<std::string> NewBaseline{
      "write-baseline", cl::sub(Both), cl::cat(Category),
      cl::value_desc("file"),
      cl::desc("Accept all findings in this file, instead of reporting")};
  cl::opt<bool> Stale{
      "report-stale", cl::sub(Both), cl::cat(Category),
      cl::desc(
          "Also report baseline entries and comments that silence nothing")};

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

  cl::opt<bool> WritesGates{
      "gate", cl::sub(Init), cl::cat(Category),
      cl::desc("Set up the check in the CI that the project uses")};

  cl::opt<bool> DumpIR{
      "dump-ir", cl::sub(Explain), cl::cat(Category),
      cl::desc("Also print the IR of the function around the line")};
  cl::opt<bool> LogSearch{"log-search", cl::sub(Explain), cl::cat(Category),
                          cl::desc("Also print each step of the search")};
  // LLVM has taken the name "stats".
  cl::opt<bool> Statistics{
      "statistics", cl::sub(Both), cl::sub(Explain), cl::cat(Category),
      cl::desc("Search anew, and print where the work went")};
  cl::opt<std::string> Subject{cl::Positional, cl::Required, cl::sub(Explain),
                               cl::desc("RULE | FILE:LINE")};

  /// What follows `--`, if that is given.
  std::optional<std::vector<std::string>> Trailing;

  /// Says itself what is wrong, if it fails.
  bool parse(llvm::ArrayRef<const char *> Arguments);
  [[nodiscard]] bool namesLine() const {
    return Explain && llvm::StringRef(Subject).contains(':');
  }
  /// Empty for none.
  [[nodiscard]] std::string cacheFolder() const {
    return NoCache || !CacheFolder.empty() ? CacheFolder.getValue()
                                           : cache::usualFolder();
  }
  /// For the commands that analyse. Nothing if lintrunner names no file with
  /// code.
  [[nodiscard]] llvm::Expected<std::optional<CheckOptions>>
  checkOptions() const;
};

} // namespace backend_tidy
