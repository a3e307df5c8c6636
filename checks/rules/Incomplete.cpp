#include "checks/rules/Incomplete.h"

#include "llvm/Support/ErrorHandling.h"

namespace backend_tidy {

const char *nameOf(IncompleteReason Kind) {
  switch (Kind) {
  case IncompleteReason::MissingHeader:
    return "missing-header";
  case IncompleteReason::ParseError:
    return "parse-error";
  case IncompleteReason::Encoding:
    return "encoding";
  case IncompleteReason::Command:
    return "command";
  case IncompleteReason::Crash:
    return "crash";
  case IncompleteReason::NoEntry:
    return "no-entry";
  case IncompleteReason::Link:
    return "link";
  case IncompleteReason::Unreadable:
    return "unreadable";
  case IncompleteReason::Unsupported:
    return "unsupported";
  case IncompleteReason::StepBudget:
    return "step-budget";
  case IncompleteReason::PathLimit:
    return "path-limit";
  case IncompleteReason::FieldLimit:
    return "field-limit";
  case IncompleteReason::SolverLimit:
    return "solver-limit";
  case IncompleteReason::UndeclaredCode:
    return "undeclared-code";
  case IncompleteReason::UnparsedCaller:
    return "unparsed-caller";
  case IncompleteReason::Configuration:
    return "configuration";
  case IncompleteReason::MissingTool:
    return "missing-tool";
  }
  llvm_unreachable("every kind has its name");
}

Coverage &Coverage::operator+=(const Coverage &More) {
  Functions += More.Functions;
  FunctionsSkipped += More.FunctionsSkipped;
  FunctionsOpaque += More.FunctionsOpaque;
  Sinks += More.Sinks;
  SinksUnfinished += More.SinksUnfinished;
  return *this;
}

} // namespace backend_tidy
