// What a syntax rule is given: the project's code in one translation unit.
#pragma once

#include "checks/frontend/Lowering.h"
#include "checks/rules/Results.h"

namespace backend_tidy {

struct ASTRuleContext {
  llvm::StringRef Rule;
  clang::ASTContext &AST;
  flow::Sources &Files;
  flow::Lowering &Lowered;
  const model::Settings &Configured;
  Facts &Out;

  /// A finding at \p Where, which lies in or is the declaration \p In.
  Finding &report(clang::SourceLocation Where, const clang::NamedDecl &In,
                  const llvm::Twine &Message);
  /// Tells `explain` why \p Where is not reported.
  void noteSilence(clang::SourceLocation Where, const llvm::Twine &Reason);
  /// The project's functions that have a body, templates' instantiations too.
  [[nodiscard]] std::vector<const clang::FunctionDecl *> functions() const;
};

} // namespace backend_tidy
