// Finds the local or temporary whose death ends the life of an object.
#pragma once

#include "clang/AST/Expr.h"

namespace backend_tidy::lifetime {

/// What a pointer or view leads into.
struct Owner {
  /// A local variable, or else a temporary that dies with its statement.
  const clang::VarDecl *Variable = nullptr;
  const clang::Expr *Temporary = nullptr;

  explicit operator bool() const { return Variable || Temporary; }
};

/// The local or temporary that the object \p E is, or is a field or element of.
Owner ownerOf(const clang::Expr *E);
/// As ownerOf(), for a variable, which may also be a reference parameter.
const clang::VarDecl *holderOf(const clang::Expr *E);
/// A container whose elements die with it.
bool ownsElements(clang::QualType Ty);
/// The array or container whose elements \p Pointer leads to, or null.
const clang::Expr *listBehind(const clang::Expr *Pointer);

/// The variables that \p F moves from, swaps or releases. What they kept on the
/// heap lives on elsewhere.
llvm::DenseSet<const clang::Decl *> movedIn(const clang::FunctionDecl &F);

} // namespace backend_tidy::lifetime
