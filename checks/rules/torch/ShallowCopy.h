// Finds calls of shallow_copy_and_detach, and what is done to their results.
#pragma once

#include "clang/AST/Expr.h"

namespace backend_tidy {

struct ShallowCopy {
  /// A call, or what is left of one that today's headers reject.
  const clang::Expr *Call;
  clang::SourceLocation Name;
  const clang::Expr *Object; ///< Null for an unwritten `this`.
  bool IsArrow;
  bool TakesCounter; ///< False before PyTorch 1.2.
  llvm::SmallVector<const clang::Expr *, 2> Arguments; ///< Those written.
};

/// A setter that always runs on a copy, and overrides an argument of its call.
struct Patch {
  const clang::Expr *Setter;
  const clang::Expr *Value;
  unsigned Argument;
  /// Nothing between the two depends on the order, or provides the value.
  bool CanMove;
};

/// The calls in \p F itself; its lambdas are functions of their own.
llvm::SmallVector<ShallowCopy, 0>
findShallowCopies(const clang::FunctionDecl &F);

/// The counter's patch comes first.
llvm::SmallVector<Patch, 2> findPatches(const ShallowCopy &Copy,
                                        const clang::FunctionDecl &In);

} // namespace backend_tidy
