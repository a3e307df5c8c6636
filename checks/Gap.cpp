#include "checks/Gap.h"

#include "llvm/Support/ErrorHandling.h"

namespace backend_tidy {

const char *nameOf(GapKind Kind) {
  switch (Kind) {
  case GapKind::MissingHeader:
    return "missing-header";
  case GapKind::ParseError:
    return "parse-error";
  case GapKind::Encoding:
    return "encoding";
  case GapKind::Command:
    return "command";
  case GapKind::Crash:
    return "crash";
  case GapKind::NoEntry:
    return "no-entry";
  case GapKind::Link:
    return "link";
  case GapKind::Unreadable:
    return "unreadable";
  case GapKind::Unsupported:
    return "unsupported";
  case GapKind::StepBudget:
    return "step-budget";
  case GapKind::PathLimit:
    return "path-limit";
  case GapKind::FieldLimit:
    return "field-limit";
  case GapKind::SolverLimit:
    return "solver-limit";
  case GapKind::UndeclaredCode:
    return "undeclared-code";
  case GapKind::UnparsedCaller:
    return "unparsed-caller";
  case GapKind::Configuration:
    return "configuration";
  case GapKind::MissingTool:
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
