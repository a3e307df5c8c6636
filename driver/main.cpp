// The command line.
#include "driver/Check.h"
#include "driver/ConfigurationReader.h"
#include "driver/Embedded.h"
#include "driver/RuleSelection.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

#include <csignal>

using namespace llvm;
using namespace backend_tidy;

namespace {

struct CommandLine {
  cl::OptionCategory Category{"backend-tidy options"};
  cl::SubCommand Check{"check", "Find faults in a project"};
  cl::SubCommand Rules{"rules", "List the rules"};
  cl::SubCommand Explain{"explain", "Print a rule's page"};

  cl::list<std::string> Paths{cl::Positional, cl::sub(Check),
                              cl::desc("[PATH...] [-- COMPILER_FLAGS]")};
  cl::opt<std::string> BuildFolder{
      "p", cl::sub(Check), cl::cat(Category), cl::value_desc("folder"),
      cl::desc("Where compile_commands.json or compile_flags.txt is")};
  cl::opt<std::string> Checks{
      "checks", cl::sub(Check), cl::cat(Category), cl::value_desc("globs"),
      cl::desc("Rules to run, as in 'vulkan-*' or '-torch-*'")};
  cl::opt<std::string> Config{
      "config", cl::sub(Check), cl::cat(Category), cl::value_desc("file"),
      cl::desc("Use this instead of the nearest .backend-tidy.yaml")};
  cl::opt<bool> Fix{"fix", cl::sub(Check), cl::cat(Category),
                    cl::desc("Apply the fixes that keep behaviour")};
  cl::opt<unsigned> Jobs{
      "j",
      cl::Prefix,
      cl::sub(Check),
      cl::cat(Category),
      cl::value_desc("N"),
      cl::desc("Files to parse at once (default: one per core)")};
  cl::opt<Format> Style{
      "format", cl::sub(Check), cl::cat(Category),
      cl::desc("How to write findings"),
      cl::values(clEnumValN(Format::Text, "text", "As Clang does (default)"),
                 clEnumValN(Format::Json, "json", "For programs"))};
  cl::opt<std::string> Output{
      "o", cl::sub(Check), cl::cat(Category), cl::value_desc("file"),
      cl::desc("Write findings there instead of to standard output")};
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

static Expected<ExitStatus> run(ArrayRef<const char *> Arguments) {
  const ArrayRef<const char *> Own =
      Arguments.take_until([](StringRef A) { return A == "--"; });
  CommandLine Given;
  for (cl::SubCommand *Command : {&Given.Check, &Given.Rules, &Given.Explain,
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
  if (!Given.Check)
    return createStringError(
        "give a command: check, rules or explain; --help says more");

  CheckOptions Options{.Paths = Given.Paths,
                       .BuildFolder = Given.BuildFolder,
                       .Checks = Given.Checks,
                       .ConfigurationFile = Given.Config,
                       .OutputFile = Given.Output,
                       .CompilerFlags = {},
                       .Style = Given.Style,
                       .Jobs = Given.Jobs,
                       .AppliesFixes = Given.Fix};
  if (Own.size() != Arguments.size())
    Options.CompilerFlags.emplace(Own.end() + 1, Arguments.end());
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
