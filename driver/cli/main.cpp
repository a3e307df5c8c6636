// Runs the command that is given, and turns errors into an exit status.
#include "driver/cli/CommandLine.h"
#include "driver/cli/Init.h"
#include "driver/config/InputError.h"
#include "driver/config/RulePages.h"
#include "driver/config/RuleSelection.h"
#include "driver/support/SignalCleanup.h"

#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

#include <csignal>

using namespace llvm;
using namespace backend_tidy;

static ExitStatus listRules() {
  for (const Rule &R : AllRules)
    outs() << R.Name << "\n    " << summaryOf(R.Name) << '\n';
  return Clean;
}

static Expected<ExitStatus> explainRule(StringRef Name) {
  if (pageOf(Name).empty()) {
    Expected<const Rule *> Found = findRule(Name);
    if (!Found)
      return Found.takeError();
    Name = (*Found)->Name;
  }
  outs() << pageOf(Name);
  return Clean;
}

static Expected<ExitStatus> run(const CommandLine &Given) {
  if (Given.Rules)
    return listRules();
  if (Given.Explain && !Given.namesLine())
    return explainRule(Given.Subject);
  if (Given.Init) {
    if (Error Failed = initProject({Given.BuildFolder, Given.cacheFolder(),
                                    Given.Jobs, Given.WritesGates}))
      return Failed;
    return Clean;
  }
  if (!Given.Check && !Given.Verify && !Given.Explain)
    return createStringError("give a command: check, verify, rules, explain or "
                             "init; --help says more");
  std::optional<CheckOptions> Options;
  if (Error Invalid = Given.checkOptions().moveInto(Options))
    return Invalid;
  return Options ? check(*Options) : Clean;
}

int main(int Count, const char **Arguments) {
  const InitLLVM Process(Count, Arguments);
  // A limit on file size is then an error that can be reported.
  std::signal(SIGXFSZ, SIG_IGN);
  cleanUpOnInterrupt();
  setBugReportMsg(
      "backend-tidy crashed. Please report it, with the text below.\n");
  CommandLine Given;
  if (!Given.parse({Arguments, static_cast<size_t>(Count)}))
    return Trouble;
  Expected<ExitStatus> Status = run(Given);
  // lintrunner takes any other status for a crash.
  if (Given.Format == CommandLine::Lintrunner) {
    if (!Status)
      writeLintrunnerFailure(outs(), toString(Status.takeError()));
    return Clean;
  }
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
