// What a syntax rule is given: the project's code in one translation unit.
#pragma once

#include "checks/Analysis.h"
#include "checks/flow/lower/Lowering.h"

namespace backend_tidy {

struct Inspection {
  llvm::StringRef Rule;
  clang::ASTContext &AST;
  flow::Sources &Files;
  flow::Lowering &Lowered;
  Facts &Out;
};

} // namespace backend_tidy
