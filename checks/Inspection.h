// What a syntax rule is given: the project's code in one translation unit.
#pragma once

#include "checks/Finding.h"
#include "checks/flow/lower/Sources.h"

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace backend_tidy {

struct Inspection {
  llvm::StringRef Rule;
  clang::ASTContext &AST;
  flow::Sources &Files;
  /// As flow::Lowering::definitions().
  llvm::ArrayRef<const clang::Decl *> Definitions;
  std::vector<Finding> &Findings;
};

} // namespace backend_tidy
